"""How the tagger's weights are made and its refusals calibrated."""
