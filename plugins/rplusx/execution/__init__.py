"""From a live RGB-D view and the retrieved clips to the motion of an arm."""
