# A batch fills and is emptied every 700 iterations.
name: node-periodic-flush
target:
  kind: node
  command: [node, ../app.js, periodic-flush]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
