name: web-resource-leaking
target:
  kind: web
  url: ../index.html?leak=resource
loop:
  - tapOn: Camera
  - assertVisible: Viewfinder
  - back
