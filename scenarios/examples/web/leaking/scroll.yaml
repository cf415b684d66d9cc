name: web-scroll-leaking
target:
  kind: web
  url: ../index.html?leak=scroll
loop:
  - tapOn: {text: Feed, page: feed}
  - repeat: {times: 3, commands: [scroll]}
  - back
