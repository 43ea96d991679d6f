"""Near repeats."""

from dataclasses import dataclass

import numpy as np

from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.forecast.inputs import Selection
from analytics.analyses.forecast.options import check_limits
from analytics.forecast.calendar import day_number
from analytics.forecast.knox import Knox, knox
from analytics.memory import remembered
from analytics.spatial.projection import Projection
from analytics.store.incidents import Incidents
from analytics.views.exports import table_download
from analytics.views.finding import Finding
from analytics.views.forecast import repeats

SAME_PLACE_M = 1.0


@dataclass(frozen=True)
class RepeatOptions:
    """Over many years, hot spots that come and go would pass for near repeats, so the default is one."""

    band_m: float = 100.0
    band_days: int = 7
    bands: int = 4
    history_days: int = 365
    shuffles: int = 199

    def __post_init__(self) -> None:
        check_limits(self)


@remembered
def count_near_repeats(incidents: Incidents, options: RepeatOptions) -> Knox:
    """The first distance band is the same place."""
    selection = Selection.of(incidents, None)
    events = selection.events().during(day_number(selection.end) - options.history_days, options.history_days)
    xy = Projection.around(*events.xy.T).to_meters(*events.xy.T) if events else events.xy
    steps = range(1, options.bands + 1)
    limits_m = [SAME_PLACE_M, *(options.band_m * step for step in steps)]
    limits_days = [options.band_days * step for step in steps]
    return knox(xy, events.day, limits_m, limits_days, options.shuffles, np.random.default_rng(0))


@finding("forecast", "Near repeats", public=True)
def near_repeats(context: Context, options: RepeatOptions) -> Finding:
    result = count_near_repeats(context.incidents, options)
    table = repeats.knox_table(result, context.units)
    return Finding(
        repeats.sentence(result, context.units),
        charts=[repeats.ratio_chart(table)],
        table=table,
        notes=[
            f"{context.selection()}.",
            *Selection.of(context.incidents, None).notes(),
            repeats.method_note(result),
        ],
        downloads=[table_download("Knox table (CSV)", "near-repeats", table, public=True)],
    )
