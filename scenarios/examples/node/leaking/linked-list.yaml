# Each entry of a log points to the one before it.
name: node-linked-list
target:
  kind: node
  command: [node, ../app.js, linked-list]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
