"""The files of a design."""
