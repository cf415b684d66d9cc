name: web-page-clean
target:
  kind: web
  url: ../index.html
loop:
  - tapOn: {text: Player, page: player}
  - assertVisible: Now playing
  - back
  - assertNotVisible: Now playing
