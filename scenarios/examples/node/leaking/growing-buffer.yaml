# The number of objects stays the same, but one of them grows.
name: node-growing-buffer
target:
  kind: node
  command: [node, ../app.js, growing-buffer]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
