"""Tasks whose success is read from the state of the simulator."""
