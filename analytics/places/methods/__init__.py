"""The numerics of hot streets."""
