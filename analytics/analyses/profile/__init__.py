"""Offender profiles. `compute` needs no workspace; the other modules make findings of its results."""
