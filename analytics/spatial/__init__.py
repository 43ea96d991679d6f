"""Projection, grids, kernels, the street graph and point statistics."""
