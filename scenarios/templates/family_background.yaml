
setup:
  - tapOn: Play

# One long stay in the background: growth is judged per minute, and only three dumps wake the app.
# The probe must hold throughout. If it gives a number, such as a position, the number must keep changing.
loop:
  - background:
      for: 30m
      while: PROBE

# budgets: {threads: 200}         # never to be exceeded
