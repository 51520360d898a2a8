"""A table with household things, a person who is filmed at it, and an arm that takes over."""
