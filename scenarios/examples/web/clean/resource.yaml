name: web-resource-clean
target:
  kind: web
  url: ../index.html
loop:
  - tapOn: Camera
  - assertVisible: Viewfinder
  - back
