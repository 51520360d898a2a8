"""The control loop, action conversion and safety."""
