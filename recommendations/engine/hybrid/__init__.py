"""The default strategy: many signals, weighed by a ranker that each shop learns."""
