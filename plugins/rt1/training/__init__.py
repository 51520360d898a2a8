"""Training: datasets are prepared once, and then sampled at random from disk."""
