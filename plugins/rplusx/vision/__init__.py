"""The pretrained networks: DINOv2 for keypoints, and SigLIP for what things are called."""
