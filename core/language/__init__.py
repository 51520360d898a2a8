"""Text encoders and chat models."""
