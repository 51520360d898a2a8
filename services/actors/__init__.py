"""Models hosted in Ray actors."""
