"""A table with things on it, a drawer and a faucet, sized to any arm."""
