# Only every seventh iteration leaves an object behind.
name: node-occasional
target:
  kind: node
  command: [node, ../app.js, occasional]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
