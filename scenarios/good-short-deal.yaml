scenario: A good short deal
source: [requirements.md#R6, requirements.md#R2]
tags: [money, canonical]
steps: |
  Open the app
  Tap Short deal
  Type 110000 into After repair value
  Type 40000 into Purchase price
  Type 15000 into Repairs
  Type 3012 into Closing costs
  Tap Analyze
  Verdict should be "ALL GOOD"
  Profit should be $45,388
  ROI should be 78.24%
  LTV should be 52.74%
