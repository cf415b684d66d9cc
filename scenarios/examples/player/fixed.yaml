name: player-enter-exit-fixed
target:
  kind: node
  command: [node, server.js]
  env: {FIXED: 1}
  ready: {port: "${PORT}"}
loop:
  - runFlow: open-and-close.yaml
