# Each session adds a listener that is never removed.
name: node-listener
target:
  kind: node
  command: [node, ../app.js, listener]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
