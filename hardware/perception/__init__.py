"""Perceivers: tags and detectors that turn pictures into object poses."""
