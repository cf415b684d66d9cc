name: web-page-leaking
target:
  kind: web
  url: ../index.html?leak=page
loop:
  - tapOn: {text: Player, page: player}
  - assertVisible: Now playing
  - back
  - assertNotVisible: Now playing
