name: web-scroll-clean
target:
  kind: web
  url: ../index.html
loop:
  - tapOn: {text: Feed, page: feed}
  - repeat: {times: 3, commands: [scroll]}
  - back
