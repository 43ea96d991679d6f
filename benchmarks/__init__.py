"""Speed and memory, as ratios to a peer measured in the same run. Each module has a `run()` that yields figures."""
