"""Makes the data, and trains the diffusion transformer on it."""
