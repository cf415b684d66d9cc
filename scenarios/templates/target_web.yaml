target:
  kind: web
  url: "http://127.0.0.1:${PORT}/"
  command: [npm, start]           # serves the page; leave it out if a server already runs
