"""From words to frames: spelling, quantities and the learned tagger."""
