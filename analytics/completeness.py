"""Days whose reports are not all in."""

import numpy as np
from numpy.typing import NDArray

from analytics.spatial.projection import Floats

LATEST_DAYS = 14
USUAL_WEEKS = 8
MISSING_IN_A_GAP = 20


def late_days(daily: Floats) -> int:
    """How many of the last days fall so far short of their weekdays' usual counts that reports must be missing.

    An export has no trace of what is still to be reported, so this cannot tell that from a sudden real fall.
    """
    weeks = min(USUAL_WEEKS, (len(daily) - LATEST_DAYS) // 7)
    if weeks < 2:
        return 0
    usual = daily[-LATEST_DAYS - 7 * weeks : -LATEST_DAYS].reshape(weeks, 7).mean(axis=0)
    seen, expected = np.cumsum(daily[::-1][:LATEST_DAYS]), np.cumsum(np.tile(usual, 2)[::-1])
    shortfall = 2 * (np.sqrt(expected + 3 / 8) - np.sqrt(seen + 3 / 8))  # 3/8 keeps it fair to small counts
    days = int(np.argmax(shortfall))
    # Late reports leave the very last days the emptiest. A dip that has already recovered is something else.
    still_low = daily[-1] < 0.85 * usual[-1]
    return days + 1 if shortfall[days] > 3 and seen[days] < 0.75 * expected[days] and still_low else 0


def gap_days(daily: Floats) -> NDArray[np.bool_]:
    """Which days lie in a run without incidents that is far too long for chance, such as a missed export."""
    weekday = np.arange(len(daily)) % 7
    usual = (np.bincount(weekday, daily) / np.bincount(weekday))[weekday]
    run = np.cumsum(daily > 0)
    return np.asarray((daily == 0) & (np.bincount(run, usual * (daily == 0))[run] >= MISSING_IN_A_GAP))
