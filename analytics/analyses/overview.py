"""The weekly picture."""

from dataclasses import dataclass

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.views import words
from analytics.views.finding import Finding
from analytics.views.heatmap import heatmap
from analytics.views.maps import Map


@dataclass(frozen=True)
class OverviewOptions:
    pass


@finding("overview", "Where incidents happen", public=True)
def density(context: Context, options: OverviewOptions) -> Finding:
    rows = context.incidents.located()
    surface = heatmap(rows.lon.to_numpy(), rows.lat.to_numpy(), context.units, detail=context.detail)
    return Finding(
        f"The map shows {words.counted(len(rows), 'incident')}.",
        map=Map([surface], backdrop(context)),
        notes=[f"{context.selection()}."],
    )
