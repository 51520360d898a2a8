# The released network's shapes: EfficientNet-B3, six frames of 300 pixels, eight layers.
backbone:
  weights: timm/tf_efficientnet_b3.ns_jft_in1k@c535b7f55accd867106cecfa1c96ac984b8348fe
  stem: 40
  stages:
    - {blocks: 2, channels: 24, expansion: 1}
    - {blocks: 3, channels: 32, stride: 2}
    - {blocks: 3, channels: 48, stride: 2, kernel: 5}
    - {blocks: 5, channels: 96, stride: 2}
    - {blocks: 5, channels: 136, kernel: 5}
    - {blocks: 6, channels: 232, stride: 2, kernel: 5}
    - {blocks: 2, channels: 384}
  top: 1536
  frozen: 0
image_sizes: [300]
history: 6
language_width: 512
tokens: 8
width: 512
located: false
layers: 8
heads: 8
head_width: 128
