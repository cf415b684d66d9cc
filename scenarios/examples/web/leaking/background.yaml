name: web-background-leaking
target:
  kind: web
  url: ../index.html?leak=background
setup:
  - tapOn: Play
loop:
  - background: {for: 20s, while: playback.position}
