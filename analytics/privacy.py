"""What keeps a viewing link from pointing to one home."""

import pandas as pd

# A count of incidents tied to a place is shown to a default viewer only if it is zero or at least this.
SMALLEST_COUNT = 5

# A default viewer's maps are built from cells at least this wide.
SMALLEST_CELL_M = 250.0


def withheld(counts: pd.Series, *, with_total: bool = False) -> pd.Series:
    """The counts with the small ones blank.

    Where their total is shown too, subtraction would give those back, so the next smallest goes with them.
    """
    small = counts.between(1, SMALLEST_COUNT - 1).fillna(False)
    others = counts[(counts >= SMALLEST_COUNT).fillna(False)]
    if with_total and 0 < counts[small].sum() < SMALLEST_COUNT and len(others):
        small[others.idxmin()] = True
    return counts.astype("Int64").mask(small)


def count_text(count: object) -> str:
    """A count that may have been withheld, for a sentence."""
    return f"fewer than {SMALLEST_COUNT}" if pd.isna(count) else f"{count:,}"
