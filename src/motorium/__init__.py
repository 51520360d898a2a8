"""Motorium: robot-learning methods behind one plugin API."""
