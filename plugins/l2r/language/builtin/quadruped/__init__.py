"""From frames to a quadruped's stages."""
