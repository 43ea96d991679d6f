"""The report on geocoding, where an address can be placed by hand."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import shapely
import streamlit as st

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.core import addresses
from analytics.places import views
from analytics.places.run.geocoding import agreement, matches_in
from analytics.render.colors import GREEN, ORANGE
from analytics.render.exports import table_download
from analytics.render.maps import Features, Map
from analytics.spatial.projection import Bounds
from analytics.store.datasets import Dataset, place_by_hand, refresh
from analytics.store.datasets.dataset import Point
from analytics.store.datasets.rules import existing
from analytics.store.incidents.lookup import center_of
from analytics.store.layers import WHERE_STREETS
from analytics.web import actions, controls, downloads, pointer, show, tables
from analytics.web.text import escape

MOST_LISTED = 500
_CHOSEN = "address to place"


def summary(dataset: Dataset) -> None:
    """A line for the dataset's report, if addresses were looked up, or could be."""
    if (found := matches_in(dataset)).placed or len(found.unplaced()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(escape(views.matches_sentence(found)), width="content")
            actions.button(
                "See the addresses", partial(controls.put_in_tab, "data.part", ["addresses"]), key="addresses"
            )


def geocoding(dataset: Dataset, context: Context) -> None:
    with st.spinner("Checking the addresses…", show_time=True):
        found, streets = matches_in(dataset), context.places.streets()
        tested = agreement(dataset, context.places)
    st.container(key="sentence-addresses").markdown(escape(views.matches_sentence(found)))
    if tested:
        st.write(escape(views.agreement_note(tested, context.units)))
    if (
        (streets or context.layers("addresses"))
        and len(found.unplaced())
        and "geocoded" not in dataset.item.files
    ):
        st.info("These addresses have not yet been looked up in your layers.", icon=":material/info:")
        actions.button("Look them up", partial(refresh, context.workspace), key="look up", type="primary")
    if found.placed < found.lacking and not context.layers("addresses"):
        for remark in (
            streets.limits if streets else [f"Streets with address ranges would place more. {WHERE_STREETS}"]
        ):
            st.info(escape(remark), icon=":material/info:")
    if found.lacking:
        left, right = st.columns(2, gap="large")
        for column, title, rows in (
            (left, "By kind", views.kind_table(found)),
            (right, "By offense", views.offense_table(found)),
        ):
            with column:
                st.subheader(title, anchor=False)
                tables.table(rows)
        if stored := dataset.item.files.get("geocoded"):
            downloads.button(
                table_download(
                    "Every address, with its match (CSV)", "addresses", partial(pd.read_parquet, stored)
                )
            )
    if len(unplaced := views.unplaced_table(found)):
        _unplaced(dataset, context, unplaced)
    _by_hand(dataset, context)


def _unplaced(dataset: Dataset, context: Context, rows: pd.DataFrame) -> None:
    st.subheader("Unplaced addresses", anchor=False)
    shown, editable = rows[:MOST_LISTED], not context.workspace.read_only
    texts, chosen = list(shown["Address"]), st.session_state.get(_CHOSEN)
    st.caption(
        "They are counted, but on no map, since a wrong point would make a false hot spot."
        + " Click one to place it by hand." * editable
        + f" These are the commonest {MOST_LISTED} of {len(rows):,}." * (len(rows) > MOST_LISTED)
    )
    clicks = tables.Clicks(
        f"unplaced:{dataset.item.digest}",
        lambda row, _column: st.session_state.__setitem__(_CHOSEN, texts[row]),
        marked=texts.index(chosen) if chosen in texts else None,
    )
    tables.table(shown, clicks=clicks if editable else None, height=min(245, 35 * len(shown) + 38))
    if editable and chosen in texts and not addresses.parse(str(chosen)).written:
        show.problem(
            f"“{chosen}” does not say where anything happened, so any one point for it would be wrong."
        )
    elif editable and chosen in texts:
        _placing(dataset, context, str(chosen))


def _placing(dataset: Dataset, context: Context, address: str) -> None:
    field = actions.emptied("typed", by=f"place:{address}")

    def typed() -> actions.Done:
        return _place(dataset, context, address, center_of(context.whole, st.session_state[field].strip()))

    def pointed(points: Sequence[pointer.Point], _pixel_m: float) -> actions.Done:
        return _place(dataset, context, address, (round(points[0][0], 6), round(points[0][1], 6)))

    st.markdown(f"Where is **{escape(address)}**? Zoom in and click the map, or type a place.")
    with (
        st.form("placing", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        hint = "An address, two streets, or longitude,latitude"
        st.text_input("It is at", max_chars=200, placeholder=hint, width=420, key=field)
        actions.button("Place it", typed, key=f"place:{address}", submit=True)
    placed = Features(
        "Placed by hand", [shapely.Point(point) for point in dataset.by_hand.values()], GREEN, size=6
    )
    own = Features("Its street", _streets_of(context, address), ORANGE, size=4)
    under = Map([], backdrop(context))
    if under.drawn():
        focus: Bounds = (own if len(own.geometry) else under).bounds()
        with st.container(key="placing-map"):
            pointer.listen("placing-map", pointed, drawing=False)
            show.map(Map([own, placed], under.backdrop, focus), context, "placing")


def _streets_of(context: Context, address: str) -> list[object]:
    if (streets := context.places.streets()) is None:
        return []
    names = {each.name for each in addresses.parse(address).streets}
    return [
        line
        for line, name in zip(streets.lines, streets.names, strict=True)
        if addresses.street(name).name in names
    ]


def _place(dataset: Dataset, context: Context, address: str, point: Point | None) -> actions.Done:
    before = existing(context.workspace, dataset.name).by_hand.get(address)
    place_by_hand(context.workspace, dataset.name, address, point)
    news = f"Placed {address}, in later imports too." if point else f"{address} is no longer placed by hand."
    return actions.Done(
        news, partial(_place, dataset, context, address, (before[0], before[1]) if before else None)
    )


def _by_hand(dataset: Dataset, context: Context) -> None:
    if not dataset.by_hand:
        return
    with st.expander(f"Placed by hand ({len(dataset.by_hand):,})"):
        for address, (lon, lat) in reversed(dataset.by_hand.items()):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(escape(f"{address}: {lat:.5f}, {lon:.5f}"), width="content")
                action = partial(_place, dataset, context, address, None)
                actions.button(
                    "Take it back",
                    action,
                    key=f"unplace:{address}",
                    type="tertiary",
                    disabled=context.workspace.read_only,
                )
