"""Simulated robots, and the suites of tasks that they are judged on."""
