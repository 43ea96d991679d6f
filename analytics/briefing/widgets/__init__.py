"""Choosing, arranging, issuing and sharing briefings, and a series' bulletin."""
