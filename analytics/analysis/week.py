"""A selection's incidents by day and hour."""

import pandas as pd

from analytics.core.aoristic import week_weights
from analytics.core.words import WEEKDAYS
from analytics.errors import InputError
from analytics.store.incidents import Incidents


def week_table(incidents: Incidents, skipped: tuple[int, ...] = ()) -> pd.DataFrame:
    """Weekdays down and hours across. The cells sum to the number of incidents that have a time of day.

    Those that start on the `skipped` days are left out.
    """
    incidents.require_any()
    if not incidents.summary().timed:
        raise InputError(
            "This needs the time of day, and these incidents have none. Use an export with times."
        )
    return pd.DataFrame(
        week_weights(incidents.query("incidents/time_windows", skipped=skipped)), index=WEEKDAYS
    )
