"""The briefings that a user starts from, a series' bulletin, and those that a workspace keeps."""

import difflib
from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter

from analytics.analysis.context import Context
from analytics.analysis.recipes import Briefing, Entry
from analytics.analysis.series import SeriesChoice
from analytics.core.filter import Filter
from analytics.errors import InputError, Question
from analytics.store.incidents import Incidents
from analytics.store.incidents.lookup import geographies, usual_geography
from analytics.store.series import KIND as SERIES
from analytics.store.series import text_of
from analytics.store.shelf import Shelf
from analytics.store.workspace import Workspace

USUAL = "Briefing"
HANDLING = "For law enforcement use only. Not for release to the public."
_TITLES = {"weekly": Briefing.title, "district": "District briefing", "roll-call": "Roll call"}


def starting_point(workspace: Workspace, kind: str = "weekly", filter: Filter = Filter()) -> Briefing:
    """With the parts that the dataset can support. The filter's geography is that of the districts."""
    if (item := workspace.item("dataset", filter.dataset)) is None:
        return Briefing(_TITLES[kind])
    whole = Context(workspace, Filter(dataset=item.name)).whole
    sizes = _sizes(whole)
    districts = filter.geography or min(sizes, key=sizes.__getitem__, default=None)
    each_area = kind != "weekly" and bool(sizes)
    own = replace(filter, geography=districts if each_area else filter.geography or usual_geography(whole))
    beats = max(sizes, key=sizes.__getitem__) if each_area else own.geography
    has = Context(workspace, replace(own, dataset=item.name)).incidents.summary()
    daily, mapped = bool(has.dated and not has.by_month), bool(has.located)

    def entry(finding: str, last_days: int | None = None, **options: object) -> Entry:
        geography = beats if finding in ("overview.headline", "overview.table") else own.geography
        return Entry(finding, Filter(dataset=item.name, geography=geography, last_days=last_days), options)

    report: list[tuple[object, Entry]] = [
        (daily, entry("overview.headline")),
        (daily, entry("overview.table")),
        (
            daily and has.in_areas and not (each_area and beats == districts),
            entry("overview.table", by="area"),
        ),
        (daily and mapped, entry("patterns.alerts")),
        (has.dated, entry("overview.weekly")),
        (mapped, entry("overview.density", 28 if daily else None)),
    ]
    parts: dict[str, list[tuple[object, Entry]]] = {
        "weekly": [*report, (daily and mapped, entry("forecast.hot_spots", boxes=10))],
        "district": [*report, (mapped or has.addressed, entry("overview.repeats", 90 if daily else None))],
        "roll-call": [
            (daily and mapped, entry("patterns.alerts")),
            (daily and mapped, entry("forecast.patrol_sheet")),
            (daily, entry("overview.recent", 3)),
        ],
    }
    entries = tuple(each for possible, each in parts[kind] if possible)
    return Briefing(_TITLES[kind], entries=entries, filter=own.without("dataset"), each_area=each_area)


def _sizes(whole: Incidents) -> dict[str, int]:
    """How many areas each geography has, if it has several."""
    counts = {key: len(whole.but(geography=key).area_names()) for key in geographies(whole)}
    return {key: count for key, count in counts.items() if count > 1}


def bulletin(
    context: Context, series: SeriesChoice, title: str = "", columns: Sequence[str] = ()
) -> Briefing:
    """A series, with where and when it may strike next. A saved one brings its name and the analyst's text."""
    item = context.workspace.item(SERIES, series.name) if series.name else None
    data, chosen = (
        Filter(dataset=context.filter.dataset),
        {"series": TypeAdapter(SeriesChoice).dump_python(series, mode="json")},
    )
    entries = (
        Entry("patterns.series", data, chosen | {"columns": columns}),
        Entry("profile.next_crime", data, chosen),
    )
    handling = context.workspace.preferences().get("handling", HANDLING)
    return Briefing(
        ": ".join(filter(None, ["Crime bulletin", item.name if item else title])),
        text_of(item) if item else "",
        entries,
        handling,
        compact=True,
    )


BRIEFINGS = Shelf("briefing", Briefing, lambda workspace: {USUAL: starting_point(workspace)})


def load_briefing(workspace: Workspace, name: str | None = None) -> Briefing:
    """By its name, in any letter case. Without one, the only one or the one that every workspace starts with."""
    named = BRIEFINGS.named(workspace)
    wanted = " ".join((name or (USUAL if len(named) > 1 else next(iter(named)))).split()).casefold()
    if found := [briefing for own, briefing in named.items() if own.casefold() == wanted]:
        return found[0]
    if not name:
        raise Question(
            f"{workspace.name} has several briefings: {'; '.join(named)}. Which is meant?", "--briefing"
        )
    nearest = "; ".join(difflib.get_close_matches(name, list(named), n=5, cutoff=0))
    raise InputError(f"There is no briefing “{name}”. The nearest are: {nearest}.")
