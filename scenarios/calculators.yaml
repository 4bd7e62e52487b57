scenario: Each calculator asks for its own figures
source: requirements.md#R1
tags: [screens]
steps: |
  Open the app
  Tap Short deal
  I should see "Closing costs"
  I should not see "Months held"
  Go back
  Tap Long deal
  I should see "Monthly holding cost"
  I should see "Months held"
  I should see "Financing costs"
