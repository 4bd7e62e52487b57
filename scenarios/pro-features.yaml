scenario: A pro user exports, and keeps two deals over a restart
source: [requirements.md#R5, requirements.md#R6]
tags: [pro]
steps: |
  "Upgrade to Pro" should never appear
  Open the app
  Tap Short deal
  Type 100000 into After repair value
  Type 60000 into Purchase price
  Type 8000 into Repairs
  Type 2000 into Closing costs
  Tap Analyze
  Tap Save deal
  Go back
  Type 2010 into Closing costs
  Tap Analyze
  Tap Save deal
  Tap Export
  Restart the app
  Tap Saved deals
  "Deal 1" should be $24,000
  "Deal 2" should be $23,990
