"""Receding-horizon optimisation through MuJoCo. Nothing here knows what kind of robot it moves."""
