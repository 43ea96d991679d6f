"""The numerics of the scan and of linking."""
