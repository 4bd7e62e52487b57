scenario: LTV at its limit and just over
source: [requirements.md#R6, requirements.md#R3]
tags: [money, limits]
steps: |
  Open the app
  Tap Short deal
  Type 100000 into After repair value
  Type 60000 into Purchase price
  Type 8000 into Repairs
  Type <closing costs> into Closing costs
  Tap Analyze
  Verdict should be "<verdict>"
  Profit should be <profit>
  ROI should be <ROI>
  LTV should be <LTV>
examples: |
  | deal             | closing costs | profit  | ROI    | LTV    | verdict    |
  | LTV at the limit | 2000          | $24,000 | 34.29% | 70.00% | ALL GOOD   |
  | LTV just over    | 2010          | $23,990 | 34.27% | 70.01% | HAS ISSUES |
