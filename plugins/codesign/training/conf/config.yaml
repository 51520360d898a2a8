# A shard is some searches, each of ten simulated designs. A survey is a shard of random designs.
spaces:  # Shards before any training; shards and surveys a round after that; the share of the steps.
  arm: {first_shards: 20, shards: 9, surveys: 0.66, steps: 5}
  aloha: {first_shards: 4, shards: 1.5, surveys: 0.5, steps: 1}
  bimanual: {first_shards: 4, shards: 1.5, surveys: 0.5, steps: 1.2}
  quadruped: {first_shards: 4, shards: 1.34, surveys: 1.16, steps: 1.6}
  humanoid: {first_shards: 2, shards: 0.84, surveys: 1, steps: 1.5}
searches: 250
rounds: 8
steps: 3200  # In a round.
rows: 3072  # In a batch.
learning_rate: 0.003
weight_decay: 0.05
guidance: 0.35  # The strongest with which the network proposes the designs of a search.
width: 128
layers: 6
seed: 0
compiled: false  # True is a third faster, and needs a C++ compiler.
device: auto
