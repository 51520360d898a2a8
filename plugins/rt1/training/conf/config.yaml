# `rt1 train` takes any of these as KEY=VALUE. docs/rt1-training.md explains them.
defaults:
  - model: small
  - _self_

steps: null
batch: 64
learning_rate: 0.002
weight_decay: 0.03
seed: 0
mix: []
cameras: []
instruction: null
validation_share: 0.05
save_every: null
keep: best
shuffle_instructions: false
cache: null
device: auto
precision: auto
threads: null
