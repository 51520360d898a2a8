# `run`, `eval` and `serve` take any of these as KEY=VALUE. docs/rt1.md explains them.
checkpoint: null
channels: null
familiarity: 0.6
affordance: 0.2
give_up: 60
repertoire: kitchen
chat: null
backend: auto
device: auto
precision: fp32
threads: null
