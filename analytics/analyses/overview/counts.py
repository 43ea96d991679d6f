"""Incidents counted by period, and by day and hour."""

import pandas as pd
from numpy.typing import ArrayLike

from analytics.analyses.calendar import Calendar, calendar
from analytics.analyses.overview.options import GROUPS
from analytics.errors import InputError
from analytics.memory import remembered
from analytics.overview.aoristic import week_weights
from analytics.overview.changes import Period, periods
from analytics.privacy import Gate
from analytics.store.incidents import Incidents
from analytics.views.overview import WEEKDAYS


def covered_periods(days: Calendar) -> list[Period]:
    covered = [period for period in periods(days.first, days.last) if period.now]
    if not covered:
        raise InputError("This needs at least 7 days of data. Import a longer export.")
    return covered


@remembered
def period_counts(incidents: Incidents, group: str, gate: Gate) -> pd.DataFrame:
    """The first row is the total. Periods end where the filter ends, and reach back past its start."""
    history = incidents.all_dates()
    history.require_days()
    covered = covered_periods(calendar(incidents))
    spans = {name: span for period in covered for name, span in period.spans().items()}
    labels = [name for name in ("offense", "area") if group in (name, "both")]

    def totals(by: list[str]) -> pd.DataFrame:
        daily = history.query(
            "overview/changes", by_offense="offense" in by, by_area="area" in by, since=min(spans.values())[0]
        )
        keys = [
            daily[n].astype("string").fillna(f"(no {n})" if by else "All").rename(GROUPS[n]) for n in labels
        ]
        within = {
            name: daily["incidents"] * daily["day"].between(*map(pd.Timestamp, span))
            for name, span in spans.items()
        }
        return pd.DataFrame(within).groupby(keys).sum()

    def shown(counts: pd.DataFrame, *sums: ArrayLike) -> pd.DataFrame:
        return pd.DataFrame({name: gate.counts(counts[name], *sums) for name in spans}, counts.index)

    total, parts = totals([]).reset_index(), totals(labels)
    if total.empty:
        total.loc[0] = ["All"] * len(labels) + [0] * len(spans)
    total[list(spans)] = shown(total)
    # Other tables give the totals of each offense and of each area.
    margins = [parts.index.get_level_values(at) for at in (0, 1)] if group == "both" else []
    parts = shown(parts, 0, *margins)
    parts = parts[(parts > 0).any(axis=1)].reset_index()
    if group != "area":
        parts = parts.sort_values(covered[-1].name, ascending=False, kind="stable")
    return pd.concat([total, parts], ignore_index=True).astype(
        dict.fromkeys(spans, "Int64" if gate.closed else int)
    )


def week_table(incidents: Incidents) -> pd.DataFrame:
    """Weekdays down and hours across. The cells sum to the number of incidents that have a time of day."""
    incidents.require_any()
    if not incidents.summary().timed:
        raise InputError(
            "This needs the time of day, and these incidents have none. Use an export with times."
        )
    return pd.DataFrame(week_weights(incidents.query("overview/time_windows")), index=WEEKDAYS)
