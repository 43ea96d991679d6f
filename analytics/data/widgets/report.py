"""A stored dataset's report: what is missing or odd in it as a whole."""

from collections.abc import Callable
from datetime import date
from functools import partial

import pandas as pd
import streamlit as st

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.core import words
from analytics.core.calendar import Calendar
from analytics.core.filter import Filter
from analytics.core.schema import LON, OFFENSE
from analytics.data.widgets.imports import one_import
from analytics.render.maps import Layer
from analytics.store.datasets import Dataset, count_unfounded, set_excluded
from analytics.store.datasets.report import Health, health
from analytics.store.datasets.rules import existing
from analytics.web import actions, tables
from analytics.web.filter import opening
from analytics.web.pages import page_file
from analytics.web.text import escape

_SHOWN_POINTS = 5


def report(dataset: Dataset, context: Context, geocoding: Callable[[Dataset], None]) -> None:
    """`geocoding` says how its addresses were placed."""
    with st.spinner("Checking the dataset…", show_time=True):
        whole = health(dataset)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.container(key="sentence-dataset", width="content").markdown(
            escape(f"{dataset.name} has {counted_over(whole.incidents, whole.calendar)}")
        )
        st.page_link(page_file("overview"), label="**See the overview**", icon=":material/arrow_forward:")
    _unfounded(dataset, whole, context)
    geocoding(dataset)
    one_import(context.workspace, dataset, whole)
    left, right = st.columns(2, gap="large")
    with left:
        _unmapped(dataset, whole)
        _gaps(whole)
    with right:
        _stacked(dataset, whole, context)


def counted_over(incidents: int, calendar: Calendar | None) -> str:
    """The end of a sentence, whose dates hold every incident that it counts."""
    counted = words.counted(incidents, "incident")
    if calendar is None:
        return f"{counted}, with no dates."

    def dates(first: date, last: date) -> str:
        months = dict.fromkeys(f"{day:%B %Y}" for day in (first, last))
        return " to ".join(months) if calendar.by_month else words.days(first, last)

    strays = f" All but {calendar.strays:,} of those with a date fall in {dates(*calendar.period)}."
    return f"{counted}, {dates(*calendar.extent)}.{strays if calendar.strays else ''}"


def _unfounded(dataset: Dataset, whole: Health, context: Context) -> None:
    if whole.unfounded:
        reports, counted = words.counted(whole.unfounded, "report"), dataset.counts_unfounded
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"That {'includes' if counted else 'leaves out'} {reports} marked unfounded.", width="content"
            )
            st.toggle(
                "Count unfounded reports",
                **actions.bound(
                    "unfounded", counted, partial(count_unfounded, context.workspace, dataset.name)
                ),
                disabled=context.workspace.read_only,
            )


def _unmapped(dataset: Dataset, whole: Health) -> None:
    st.subheader("Unmapped incidents", anchor=False)
    unmapped = whole.incidents - whole.located
    if not unmapped:
        st.write("Every incident is on the map.")
        return
    share = words.percent(unmapped / whole.incidents)
    st.write(escape(f"Counted, but on no map: {words.counted(unmapped, 'incident')} ({share})."))
    if not whole.located:
        return
    rows = whole.unmapped
    if lost := list(
        rows["offense"][(rows["unmapped"] == rows["incidents"]) & (rows["incidents"] >= 5)].dropna()
    ):
        st.warning(escape(f"The maps show none of these: {words.listed(lost)}."), icon=":material/warning:")

    def behind(row: int, column: str) -> Filter:
        offense = rows["offense"].iloc[row]
        filter = Filter(dataset=dataset.name).having(OFFENSE, offense if pd.notna(offense) else None)
        return filter.having(LON, None) if column == "Unmapped" else filter

    shown = rows.set_axis(["Offense", "Incidents", "Unmapped"], axis=1)
    tables.table(shown, clicks=opening.cells("unmapped", shown, behind))


def _gaps(whole: Health) -> None:
    st.subheader("Gaps in the calendar", anchor=False)
    if undated := whole.incidents - whole.dated:
        st.write(
            escape(
                f"Counted, but in no trend or forecast: {words.counted(undated, 'incident')} without a date."
            )
        )
    if len(whole.gaps):
        st.write("These days have no incidents, which is too quiet for chance. An export may be missing.")
        gaps = [(words.days(gap.first, gap.last), gap.days) for gap in whole.gaps.itertuples()]
        tables.table(pd.DataFrame(gaps, columns=["Dates", "Days"]))
    elif whole.dated:
        st.write("No run of days is too quiet for chance.")


def _stacked(dataset: Dataset, whole: Health, context: Context) -> None:
    st.subheader("Stacked points", anchor=False)
    if whole.stacked.empty:
        st.write("No point holds an unusual number of incidents.")
        return
    st.write(
        "A pile on one point may be a busy store, or a police station or failed geocode that would look like "
        "a hot spot. An excluded point's incidents stay in the counts and leave the maps."
    )

    def switch(point: tuple[float, float], excluded: bool) -> None:
        with context.workspace.writing():
            others = set(existing(context.workspace, dataset.name).excluded) - {point}
            set_excluded(context.workspace, dataset.name, others | {point} if excluded else others)

    first = st.container()
    rest = st.expander("More points") if len(whole.stacked) > _SHOWN_POINTS else first
    for at, row in enumerate(whole.stacked.itertuples()):
        where = f"{row.lat:.5f}, {row.lon:.5f}"
        where = f"{row.address} ({where})" if pd.notna(row.address) else where
        key = f"exclude:{row.lon}:{row.lat}"
        line = (first if at < _SHOWN_POINTS else rest).container(horizontal=True, vertical_alignment="center")
        line.toggle(
            escape(f"Exclude {words.counted(row.incidents, 'incident')} at {where}"),
            **actions.bound(key, row.excluded, partial(switch, (row.lon, row.lat))),
            disabled=context.workspace.read_only,
        )
        if not row.excluded:
            with line:
                there = Filter(dataset=dataset.name, near=(f"{row.lon:.7f},{row.lat:.7f}",), radius_m=1)
                opening.button(there, key, "See them")


def own_backdrop(context: Context) -> list[Layer]:
    """What the workspace has already, to lay a new file over. The sample city is no part of a user's map."""
    return [] if context.workspace.read_only else backdrop(context)
