"""Language to Rewards: words, then a motion description, reward code and MuJoCo MPC."""
