"""Each area's steps from stored data to findings. Pages, commands and the briefing all call these."""
