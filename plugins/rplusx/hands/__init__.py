"""Finds hands in pictures, follows them, lifts them to 3D and maps them to a gripper."""
