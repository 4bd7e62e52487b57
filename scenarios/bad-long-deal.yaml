scenario: A bad long deal
source: [requirements.md#R6, requirements.md#R4]
tags: [money, canonical]
steps: |
  Open the app
  Tap Long deal
  Type 300000 into After repair value
  Type 245000 into Purchase price
  Type 40000 into Repairs
  Type 6125 into Closing costs
  Type 1216 into Monthly holding cost
  Type 8 into Months held
  Type 10420 into Financing costs
  Tap Analyze
  Verdict should be "HAS ISSUES"
  Profit should be −$29,273
  ROI should be −9.40%
  LTV should be 103.76%
  Failing should be "Profit, ROI and LTV"
  Maximum allowable offer should be $170,000
