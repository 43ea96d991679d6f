"""The thresholds that keep a viewing link from pointing to one home."""

# A count of incidents tied to a place is shown to a default viewer only if it is zero or at least this.
SMALLEST_COUNT = 5

# A default viewer's heatmap is built from cells at least this wide.
SMALLEST_CELL_M = 250.0
