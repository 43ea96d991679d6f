"""A briefing as HTML and as PDF, from one layout."""
