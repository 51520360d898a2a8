"""What every designer shares: one evaluator, one refinement and one clock."""
