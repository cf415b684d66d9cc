
# Once, before measuring; `- runFlow: login.yaml` takes a Maestro flow as it is.
setup: []

# Enter a page and leave it. A `page:` label fails unless the screen really changes.
loop:
  - tapOn: {text: Player, page: player}
  - assertVisible: Now playing
  - back
  - assertNotVisible: Now playing

# popups:                         # dismissed whenever they appear
#   - {visible: Rate this app, tapOn: Later}
# budgets: {pss: 300MB}           # never to be exceeded
