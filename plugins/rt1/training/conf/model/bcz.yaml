# The BC-Z-style baseline: the small preset's tokenizer, one frame, and continuous actions.
defaults:
  - small
  - _self_

history: 1
decoder: regression
