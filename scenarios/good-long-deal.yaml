scenario: A good long deal
source: [requirements.md#R6, requirements.md#R2]
tags: [money, canonical]
steps: |
  Open the app
  Tap Long deal
  Type 200000 into After repair value
  Type 95000 into Purchase price
  Type 25000 into Repairs
  Type 2775 into Closing costs
  Type 750 into Monthly holding cost
  Type 6 into Months held
  Type 4500 into Financing costs
  Tap Analyze
  Verdict should be "ALL GOOD"
  Profit should be $56,225
  ROI should be 42.67%
  LTV should be 65.89%
