"""Where incidents happen, where that changed, and the places and incidents themselves."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd

from analytics import words
from analytics.analyses import gated as shared
from analytics.analyses.backdrop import backdrop
from analytics.analyses.calendar import calendar
from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.gated import selection
from analytics.analyses.overview import gated
from analytics.analyses.overview.options import OverviewOptions
from analytics.errors import InputError
from analytics.privacy import count_text
from analytics.spatial.projection import extent
from analytics.store.incidents import Incidents
from analytics.views.colors import BLUE, RED, Scale
from analytics.views.exports import table_download
from analytics.views.finding import Finding
from analytics.views.maps import Features, Map
from analytics.views.overview import incident_table, incident_tips

MOST_PLACES = 50
MOST_RECENT = 2_000


@finding("overview", "Heatmap", public=True)
def density(context: Context, options: OverviewOptions) -> Finding:
    found, notes = gated.mapped(context), [f"{selection(context)}."]
    if found.unmapped:
        notes.append(f"Not on the map: {words.counted(found.unmapped, 'incident')} without coordinates.")
    if found.far:
        notes.append(f"About {words.counted(found.far, 'incident')} far from the rest lie off the map.")
    sentence = f"The map shows where {words.counted(found.incidents, 'incident')} happened."
    if found.withheld:
        sentence += f" Another {found.withheld:,} are too scattered to show."
    if found.half_m2 and found.incidents >= 100:
        sentence += f" Half of them are concentrated in about {context.units.area(found.half_m2)}."
    return Finding(sentence, map=Map([found.surface], backdrop(context), shared.focus(context)), notes=notes)


@finding("overview", "Where it rose or fell", public=True)
def rise_and_fall(context: Context, options: OverviewOptions) -> Finding:
    found, length = gated.shifted(context, options.shift_days), options.shift_days
    way = found.changes["way"].to_numpy(int)
    squares = Features(
        "Change beyond chance",
        found.squares,
        values=way,
        scale=Scale((-1, 1), (BLUE, RED), ("Fell", "Rose")),
        opacity=0.7,
        tips=[
            f"From {count_text(row.before)} to {count_text(row.now)}" for row in found.changes.itertuples()
        ],
    )
    under = Map([], backdrop(context))
    rose, fell = int((way > 0).sum()), int((way < 0).sum())
    return Finding(
        f"Incidents rose in {words.counted(rose, 'square')} and fell in {fell:,}, from the {length} days "
        f"before to the last {length}. Chance alone would mark about {found.tested / 30:.0f} of the "
        f"{found.tested:,} squares with enough incidents to tell.",
        warnings=shared.calendar(context).warnings(found.before[0]),
        map=Map([squares], under.backdrop, found.bounds or (under.bounds() if under.drawn() else None)),
        notes=[
            f"{words.days(*found.now)} against {words.days(*found.before)}, in squares "
            f"{context.units.distance(found.cell_m)} wide. Only incidents with coordinates count."
        ],
    )


def repeat_table(incidents: Incidents) -> pd.DataFrame:
    """The places with more than one incident, the most first, with their share and running share of all."""
    incidents.require_any()
    whole = incidents.everything().summary()
    if not (whole.located or whole.addressed):
        raise InputError(
            "This needs addresses or coordinates, and the data has neither. Use an export with them."
        )
    places = incidents.query("overview/repeat_places", mapped=whole.located > 0, most=MOST_PLACES)
    places = places[places["incidents"] > 1]
    share = places["incidents"] / places["all_incidents"]
    return places.assign(share=share, cumulative_share=share.cumsum())


@finding("overview", "Repeat addresses")
def repeats(context: Context, options: OverviewOptions) -> Finding:
    places = repeat_table(context.incidents)
    if places.empty:
        return Finding("No place had more than one of these incidents.", notes=[f"{selection(context)}."])
    top, totals = places.head(10), places.iloc[0]
    names = places["address"].astype("string").fillna("(no address)")
    rows = pd.DataFrame(
        {
            "Rank": np.arange(len(places)) + 1,
            "Address": names,
            "Incidents": places["incidents"],
            "Share (%)": (100 * places["share"]).round(1),
            "Cumulative share (%)": (100 * places["cumulative_share"]).round(1),
            "Latest": places["latest"].dt.strftime("%Y-%m-%d"),
        }
    )
    notes = [
        f"{selection(context)}: {words.counted(totals['all_incidents'], 'incident')} at "
        f"{words.counted(totals['all_places'], 'place')}.",
        "Where an agency rounds addresses to the block, or snaps points, a place is that block or point.",
    ]
    if left := context.incidents.summary().incidents - totals["all_incidents"]:
        notes.append(f"Left out: {words.counted(left, 'incident')} without a place.")
    pins = Features.points(
        "Repeat places, sized by incidents",
        places["lon"],
        places["lat"],
        color=RED,
        opacity=0.8,
        size=3 + 11 * np.sqrt(places["incidents"] / places["incidents"].max()).to_numpy(),
        tips=[f"{name}: {count:,}" for name, count in zip(names, places["incidents"], strict=True)],
        labels=[str(rank) if rank <= len(top) else "" for rank in rows["Rank"]],
    )
    return Finding(
        f"The top {words.counted(len(top), 'place')} had {words.percent(top['share'].sum())} of the incidents. "
        f"In all, {words.counted(totals['repeat_places'], 'place')} had more than one, which makes up "
        f"{words.percent(totals['repeat_incidents'] / totals['all_incidents'])}.",
        map=Map([pins], backdrop(context), extent(places["lon"], places["lat"]))
        if places["lon"].notna().all()
        else None,
        table=rows,
        notes=notes,
        downloads=[
            table_download("CSV", "repeat-addresses", rows.assign(lon=places["lon"], lat=places["lat"]))
        ],
    )


def _last_days(incidents: Incidents, days: int) -> Incidents:
    """The last days or, of data given by month, the last month. Data without dates is taken whole."""
    if not incidents.period():
        return incidents
    last = calendar(incidents).last
    first = last.replace(day=1) if incidents.everything().summary().by_month else last - timedelta(days - 1)
    return replace(incidents, first=max(first, incidents.first or first), last=last)


def latest(incidents: Incidents, days: int) -> pd.DataFrame:
    """The incidents that `recent` lists, in its order."""
    return _last_days(incidents, days).query("incidents/latest", most=MOST_RECENT)


@finding("overview", "Recent incidents")
def recent(context: Context, options: OverviewOptions) -> Finding:
    chosen, rows = (
        _last_days(context.incidents, options.recent_days),
        latest(context.incidents, options.recent_days),
    )
    count, mapped = chosen.summary().incidents, rows.dropna(subset="lon")
    when = f" for {words.days(chosen.first, chosen.last)}" if chosen.first and chosen.last else ""
    if not count:
        return Finding(f"There were none of these incidents{when}.")
    notes = [f"The list and map show the latest {len(rows):,}; the download has all."] * (count > len(rows))
    if len(mapped) < len(rows):
        notes.append(
            f"Not on the map: {words.counted(len(rows) - len(mapped), 'incident')} without coordinates."
        )
    pins = Features.points("Incidents", mapped["lon"], mapped["lat"], size=4.5, tips=incident_tips(mapped))
    download = table_download("CSV", "recent-incidents", lambda: chosen.query("incidents/latest", most=count))
    return Finding(
        f"The data has {words.counted(count, 'incident')}{when}.",
        map=Map([pins], backdrop(context), extent(mapped["lon"], mapped["lat"])) if len(mapped) else None,
        table=incident_table(rows),
        notes=notes,
        downloads=[download],
    )
