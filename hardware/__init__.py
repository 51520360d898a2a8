"""Robots: simulated ones, and adapters for real ones."""
