scenario: Profit and ROI at their limits
source: [requirements.md#R3, requirements.md#R2]
tags: [money, limits]
steps: |
  Open the app
  Tap Short deal
  # 40,000 less 6% is 37,600, which leaves exactly $10,000.
  Type 40000 into After repair value
  Type 27600 into Purchase price
  Tap Analyze
  Profit should be $10,000
  Verdict should be "ALL GOOD"
  Go back
  # 120,000 less 6% is 112,800, which is 94,000 and exactly 20% more.
  Type 120000 into After repair value
  Type 94000 into Purchase price
  Tap Analyze
  ROI should be 20.00%
  Failing should be "LTV"
