name: player-enter-exit
target:
  kind: node
  command: [node, server.js]
  ready: {port: "${PORT}"}
loop:
  - runFlow: open-and-close.yaml
