name: web-background-clean
target:
  kind: web
  url: ../index.html
setup:
  - tapOn: Play
loop:
  - background: {for: 20s, while: playback.position}
