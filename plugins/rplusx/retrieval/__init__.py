"""From a command to the clips that show it."""
