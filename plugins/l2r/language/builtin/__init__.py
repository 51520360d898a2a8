"""The translator that needs no language model and no key."""
