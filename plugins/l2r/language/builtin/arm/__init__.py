"""From frames to an arm's goals."""
