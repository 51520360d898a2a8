"""What every method that looks shares: point clouds, surfaces and the vision transformer."""
