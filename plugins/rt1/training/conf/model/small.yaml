# Trains on two cores: EfficientNetV2-B0's first three stages, with one block added. Their full
# convolutions train three times as fast on a CPU as the depthwise ones that follow.
backbone:
  weights: timm/tf_efficientnetv2_b0.in1k@30b1df5883752d711e047538d9b01db797782818
  stem: 32
  stages:
    - {blocks: 1, channels: 16, expansion: 1, fused: true}
    - {blocks: 2, channels: 32, stride: 2, expansion: 4, fused: true}
    - {blocks: 2, channels: 48, stride: 2, expansion: 4, fused: true}
    - {blocks: 1, channels: 48, expansion: 2, fused: true}
  frozen: 4
image_sizes: [128, 96]
history: 2
language_width: 256
tokens: 4
width: 128
located: true
decoder: transformer
layers: 3
heads: 4
head_width: 32
feed_forward: 384
