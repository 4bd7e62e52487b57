"""The CI verdict on a build. `counting` and `decision` are pure; `vibetest.run.gate` runs it."""
