# A map gains an entry for every token and never drops one.
name: node-unbounded-map
target:
  kind: node
  command: [node, ../app.js, unbounded-map]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
