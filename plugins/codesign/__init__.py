"""Transformer Transformer: give it a motion, and get a robot that performs it."""
