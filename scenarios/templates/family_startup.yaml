
# Memory after a cold start: the median of the starts must stay within the budget.
measure: startup
iterations: 5
loop:
  - launchApp
  - assertVisible: Home
budgets: {pss: 200MB}
