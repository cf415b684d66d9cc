# A cache fills for 1,500 iterations and then stays at its bound.
name: node-lru-cache
target:
  kind: node
  command: [node, ../app.js, lru-cache]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
