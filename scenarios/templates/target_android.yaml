target:
  kind: android
  app: com.example.music
  install: app-debug.apk          # or a list of splits; leave it out to scan what is installed
  # mapping: mapping.txt
  # device: {api: ">=26"}         # add `each: model` to scan every model at once
