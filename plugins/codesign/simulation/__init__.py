"""The reference controller, and the simulation that gives every score."""
