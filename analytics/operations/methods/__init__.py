"""Places like the targets, what they lead one to expect, and a named control area."""
