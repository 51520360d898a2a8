"""What the trained methods share. Importing any of it imports PyTorch."""
