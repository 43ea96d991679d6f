"""Previews of a file that is about to be imported."""
