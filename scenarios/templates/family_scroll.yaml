
# Scroll a list and leave it, so that all that it loaded should go. Scrolling must bring new rows.
loop:
  - tapOn: {text: Feed, page: feed}
  - repeat: {times: 5, commands: [scroll]}
  - back

# For a feed that is never left, open it in `setup`, let the loop only scroll, and say what a row may keep:
# budgets: {bytes_per_row: 2KB}
