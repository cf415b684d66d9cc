target:
  kind: harmony
  app: com.example.music
  install: entry-default-signed.hap   # leave it out to scan what is installed
  # device: {api: ">=12"}
