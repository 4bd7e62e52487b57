scenario: A bad short deal
source: [requirements.md#R6, requirements.md#R3]
tags: [money, canonical]
steps: |
  Open the app
  Tap Short deal
  Type 150000 into After repair value
  Type 100000 into Purchase price
  Type 22000 into Repairs
  Type 5890 into Closing costs
  Tap Analyze
  Verdict should be "HAS ISSUES"
  Profit should be $13,110
  ROI should be 10.25%
  LTV should be 85.26%
  Failing should be "ROI and LTV"
