"""A kitchen for the simulated arms: things, tasks, success checks and scripted experts."""
