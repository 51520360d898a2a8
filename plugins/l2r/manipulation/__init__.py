"""What an arm can be asked for, and the controller that optimises it."""
