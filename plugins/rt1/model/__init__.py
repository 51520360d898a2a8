"""The network. Presets differ only in their `Architecture`."""
