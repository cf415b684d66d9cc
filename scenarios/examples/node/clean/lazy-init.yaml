# Tables are built on first use, well into the run.
name: node-lazy-init
target:
  kind: node
  command: [node, ../app.js, lazy-init]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
