"""Fast inference: the same answers as the plain network, with nothing computed twice."""
