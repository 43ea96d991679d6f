"""A series' addresses of interest: typed, clicked on the map, or uploaded."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import pyarrow as pa
import streamlit as st
from pydantic import TypeAdapter

from analytics.analysis.context import Context
from analytics.analysis.gazetteer import gazetteer_in, placed_in
from analytics.core import words
from analytics.errors import InputError
from analytics.profile import findings
from analytics.profile.run.stored import SeriesOptions
from analytics.profile.widgets.picking import reading_options
from analytics.reading.addresses import read_addresses
from analytics.render.exports import table_download
from analytics.spatial.geocoder import NO_SOURCE
from analytics.store.layers import WHERE_STREETS
from analytics.store.series import KIND, MOST_ADDRESSES, Address, AddressLists, change_lists, load_lists
from analytics.web import access, actions, desk, downloads, pointer, show, uploads
from analytics.web.actions import Done
from analytics.web.pending import Pending
from analytics.web.text import escape

_JSON = TypeAdapter(AddressLists)
_TEMPLATE = {
    "name": ["First address", "Second address"],
    "address": ["100 Example St", "200 Sample Ave"],
    "longitude": [-101.5304, -101.4803],
    "latitude": [42.3919, 42.4043],
}


def kept(context: Context, series: str | None) -> AddressLists:
    """With the saved series or, if it is unsaved or cannot be changed, on the visitor's desk."""
    if series and access.current().can_edit:
        return load_lists(item) if (item := context.workspace.item(KIND, series)) else {}
    return _JSON.validate_python(desk.mine().draft(f"lists {series or ''}"))


def change(context: Context, series: str | None, new: Callable[[AddressLists], AddressLists]) -> None:
    if series and access.current().can_edit:
        return change_lists(context.workspace, series, new)
    return desk.mine().change(
        f"lists {series or ''}", lambda old: _JSON.dump_python(new(_JSON.validate_python(old)), mode="json")
    )


def addresses(context: Context, options: SeriesOptions) -> None:
    series = options.series.name
    field, lists = actions.emptied("typed", by="rank address"), kept(context, series)
    with st.form("typed address", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "An address", max_chars=200, placeholder="A house, or two streets", width=420, key=field
        )
        actions.button("Rank it", partial(_typed, context, series, field), key="rank address", submit=True)
    if file := uploads.box("Or a list of addresses, with or without coordinates", key="addresses"):
        with show.problems():
            _from_file(context, series, file)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(f"Or click the map. {'Kept with this series:' * bool(lists)}", width="content")
        for source, listed in lists.items():
            label = escape(source) + f" ({len(listed):,})" * (len(listed) > 1)
            remove = partial(_keep, context, series, source, ())
            actions.button(
                label, remove, key=f"list:{series}:{source}", icon=":material/close:", help="Remove"
            )
        if not lists:
            downloads.button(
                table_download("Addresses template", "addresses_template", pd.DataFrame(_TEMPLATE))
            )
    with st.container(key="address-map"):
        pointer.listen("address-map", partial(_clicked, context, series), drawing=False)
        if listed := tuple(address for each in lists.values() for address in each):
            show.finding(findings.ranked_addresses, context, replace(options, addresses=listed))
        else:
            show.map(findings.profile_map(context, options), context, findings.ranked_addresses.id)


def _typed(context: Context, series: str | None, field: str) -> Done | None:
    if not (text := " ".join(st.session_state[field].split())):
        return None
    typed = pa.table({"address": [text], "lon": pa.nulls(1, pa.float64()), "lat": pa.nulls(1, pa.float64())})
    (found,) = placed_in(context, typed).to_pylist()
    if reason := found["reason"]:
        remedy = WHERE_STREETS if reason == NO_SOURCE else "Check how it is written."
        raise InputError(f"“{text}” cannot be placed: {reason}. {remedy} Or click it on the map.")
    return _keep(context, series, text, (Address(text, found["lon"], found["lat"]),))


def _clicked(context: Context, series: str | None, points: Sequence[pointer.Point], _pixel_m: float) -> Done:
    lon, lat = (round(degrees, 5) for degrees in points[0])
    known = kept(context, series)
    same = (source for source, each in known.items() if [(a.lon, a.lat) for a in each] == [(lon, lat)])
    place = gazetteer_in(context).name((lon, lat))
    fresh = "Clicked place" if place.startswith("Latitude") else f"{place} (clicked)"
    name = next(same, None) or words.distinct([*known, fresh])[-1]
    return _keep(context, series, name, (Address(name, lon, lat),))


def _from_file(context: Context, series: str | None, file: Pending) -> None:
    asked = reading_options(file)

    def read() -> tuple[tuple[Address, ...], Sequence[str]]:
        found = read_addresses(*asked)
        _require_room(len(found.rows))
        places = placed_in(context, found.rows).select(["lon", "lat"]).to_pydict().values()
        return tuple(map(Address, found.names(), *places)), found.notes

    listed, notes = file.once("list", asked, read)

    def add() -> Done:
        done = _keep(context, series, file.upload.name, listed)
        file.discard()
        return done

    st.caption(escape(" ".join([f"It has {words.counted(len(listed), 'address', 'addresses')}.", *notes])))
    actions.button("Rank them", file.as_shown(add), key=file.key("add"), type="primary")


def _keep(context: Context, series: str | None, source: str, listed: tuple[Address, ...]) -> Done:
    """In place of any list of that name. An empty one is removed."""
    before = kept(context, series).get(source, ())

    def changed(lists: AddressLists) -> AddressLists:
        lists = {name: each for name, each in (lists | {source: listed}).items() if each}
        _require_room(sum(map(len, lists.values())))
        return lists

    change(context, series, changed)
    did = "Removed" if not listed else "Replaced" if before and before != listed else "Added"
    return Done(f"{did} “{source}”.", partial(_keep, context, series, source, before))


def _require_room(count: int) -> None:
    if count > MOST_ADDRESSES:
        raise InputError(
            f"A series can have {MOST_ADDRESSES:,} addresses. Remove a list, or upload a shorter one."
        )
