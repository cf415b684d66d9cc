# Sessions are tracked only weakly.
name: node-weak-references
target:
  kind: node
  command: [node, ../app.js, weak-references]
  ready: {output: ready}
loop:
  - send: step
  - expect: done
