"""Naming an operation, and choosing its places, dates and offenses. Each change is kept at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from typing import Any

import shapely
import streamlit as st

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.gated import density, focus
from analytics.core import words
from analytics.core.filter import Filter
from analytics.core.options import options_of
from analytics.core.units import FOOT_M, Units
from analytics.errors import InputError
from analytics.operations import findings, views
from analytics.operations.options import OperationOptions
from analytics.operations.run.places import areas_shape
from analytics.operations.run.stored import OPERATIONS
from analytics.reading import Upload, read_layer
from analytics.render.maps import Map
from analytics.spatial.shapes import as_text, polygons
from analytics.store.datasets import Dataset
from analytics.store.incidents.lookup import geographies
from analytics.store.workspace import LONGEST_NAME
from analytics.web import actions, controls, pointer, show, uploads
from analytics.web.actions import Done
from analytics.web.shelves import Mine
from analytics.web.text import escape

# The boxes that a forecast would have chosen, from some incidents, the first day, the days and their number.
Boxes = Callable[[Context, date, int, int], Any]
_WAYS = {"areas": "Areas", "draw": "Draw them", "file": "A file", "boxes": "A forecast's boxes"}
_OPEN, _DRAWN = "operations.name", "the drawn places"


def page(context: Context, boxes: Boxes) -> None:
    mine = Mine(OPERATIONS, _OPEN)
    named, granted = mine.named(), mine.desk.granted
    if not named and not granted.is_viewer:
        context.whole.require_days()
        st.write(
            "Did an operation work? Name it, and choose its places, dates and offenses. Beatlens compares what "
            "happened with what places like these did. Before it starts, it says how large a fall could be seen."
        )
        _new(context, mine)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = controls.choice("Operation", list(named) or [""], key=_OPEN, width=320)
        if not granted.is_viewer:
            with st.popover(
                "New operation", icon=":material/add:", key=actions.emptied("panel", by="new operation")
            ):
                _new(context, mine)
            mine.delete_button(name)
    operation = named.get(name, OperationOptions())
    if not granted.is_viewer:
        mine.remark()
        with st.container(), show.problems():
            own = replace(context, filter=Filter(dataset=operation.dataset, offenses=operation.offenses))
            SetUp(own, mine, name, operation, boxes).draw()
    if operation.targets or granted.is_viewer:
        is_stored = granted.can_edit or granted.is_viewer
        show.finding(
            findings.result, context, replace(OperationOptions() if is_stored else operation, name=name)
        )


def _new(context: Context, mine: Mine[OperationOptions]) -> None:
    name_key = actions.emptied("name", by="new operation")

    def create() -> None:
        whole = replace(context, filter=Filter(dataset=st.session_state.get(f"{name_key}:dataset"))).whole
        whole.require_days()
        period, dataset = whole.period(), st.session_state.get(f"{name_key}:dataset") or datasets[0]
        assert period
        mine.add(
            st.session_state[name_key], OperationOptions(start=period[1] + timedelta(1), dataset=dataset)
        )

    datasets = [item.name for item in context.workspace.items("dataset")]
    with st.form("new operation", border=False, width=420):
        st.text_input("Its name", max_chars=LONGEST_NAME, placeholder="Summer car break-ins", key=name_key)
        if len(datasets) > 1:
            st.selectbox("Dataset", datasets, key=f"{name_key}:dataset")
        actions.button("Create the operation", create, key="new operation", submit=True, type="primary")


@dataclass(frozen=True)
class SetUp:
    context: Context
    mine: Mine[OperationOptions]
    name: str
    operation: OperationOptions
    boxes: Boxes

    def draw(self) -> None:
        operation, declared, whole = self.operation, options_of(OperationOptions), self.context.whole
        symbol, scale = ("ft", FOOT_M) if self.context.units is Units.MILES else ("m", 1.0)
        assert self.context.dataset
        offenses = list(Dataset(self.context.dataset).standing_for(operation.offenses))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.date_input(
                "First day", None, controls.EARLIEST, controls.LATEST, format="YYYY-MM-DD", width=150,
                **self._bound("start", operation.start),
            )  # fmt: skip
            st.number_input(
                "Days",
                *map(int, declared["days"].within or ()),
                width=140,
                **self._bound("days", operation.days),
            )
            st.number_input(
                f"Buffer ({symbol})", 0, step=50, width=140, help=declared["buffer_m"].help,
                **self._bound("buffer_m", round(operation.buffer_m / scale), lambda typed: typed * scale),
            )  # fmt: skip
            st.multiselect(
                "Offenses", list(dict.fromkeys([*whole.offense_names(), *offenses])), select_all=False,
                placeholder="All but those that police find by looking", **self._bound("offenses", offenses),
            )  # fmt: skip
        # Its label stays, since a new one would close it.
        with st.expander(
            "Its places",
            key=self._key("places"),
            expanded=st.session_state.setdefault(self._key("fresh"), not operation.targets),
        ):
            self._places()

    def _places(self) -> None:
        operation = self.operation
        with st.container(horizontal=True, vertical_alignment="center"):
            way = st.segmented_control(
                "Choose them by", list(_WAYS), default="areas", format_func=_WAYS.__getitem__, required=True,
                label_visibility="collapsed", key=self._key("way"),
            )  # fmt: skip
            for label, field, called in (
                ("Targets", "targets", operation.places),
                ("Control", "control", operation.control_places),
            ):
                if called:
                    actions.button(
                        escape(f"{label}: {called}"), partial(self._put, field, "", ""), key=self._key(f"drop {field}"),
                        icon=":material/close:", icon_position="right",
                    )  # fmt: skip
        match way:
            case "areas":
                self._areas()
            case "draw":
                self._drawing()
            case "file":
                if not uploads.at_once(
                    "Polygons: GeoJSON, a zipped shapefile or KML", self._file, key="targets"
                ):
                    st.caption("Files can be uploaded in a workspace of your own.")
            case "boxes":
                self._forecast()

    def _areas(self) -> None:
        whole, offered = self.context.whole, controls.distinct(geographies(self.context.whole))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            geography = next(iter(offered))
            if len(offered) > 1:
                geography = st.selectbox(
                    "Which areas", list(offered), format_func=offered.__getitem__, width=200
                )
            if not (names := (whole := whole.but(geography=geography)).area_names()):
                st.caption("These incidents name no beat or district. Add a layer of them on the Data page.")
                return
            uses = {field: self._key(f"use as {field}") for field in ("targets", "control")}
            key = "".join(actions.emptied(geography, by=each) for each in uses.values())
            st.multiselect("Areas", names, select_all=False, key=key)

            def use(field: str) -> Done:
                if not (chosen := st.session_state.get(key)):
                    raise InputError("Choose one or more areas first.")
                return self._put(field, *areas_shape(whole, chosen))

            actions.button(
                "Make them the targets", partial(use, "targets"), key=uses["targets"], type="primary"
            )
            help = "Optional: a similar place where nothing is done, to compare with as well."
            actions.button("Make them the control", partial(use, "control"), key=uses["control"], help=help)

    def _drawing(self) -> None:
        def drawn(points: Sequence[pointer.Point], _pixel_m: float) -> Done | None:
            if len(points) < 3:
                return None
            now = self.mine.named().get(self.name, self.operation)
            earlier = [polygons([now.targets])] if now.places == _DRAWN else []
            return self._put("targets", as_text([*earlier, shapely.Polygon(points)]), _DRAWN)

        st.caption(
            "Click each corner, then the first one again. Each further shape is added to those that you drew."
        )
        context, layers = self.context, views.outlines(self.operation.targets, self.operation.control)
        with st.container(key="operation-map", gap="xsmall"):
            pointer.listen("operation-map", drawn, drawing=True)
            show.map(Map([density(context), *layers], backdrop(context), focus(context)), context, "targets")

    def _file(self, file: Upload) -> Done:
        layer = read_layer(file)
        done = self._put("targets", as_text(layer.geometry), file.name)
        return replace(done, news=" ".join([done.news, *layer.attrs["notes"]]))

    def _forecast(self) -> None:
        def use() -> Done:
            now, count = self.mine.named()[self.name], st.session_state[self._key("boxes")]
            if not now.start:
                raise InputError("Choose the first day, since the forecast learns from the days before it.")
            context = replace(self.context, filter=Filter(dataset=now.dataset, offenses=now.offenses))
            shapes = self.boxes(context, now.start, now.days, count)
            called = (
                f"{words.counted(len(shapes), 'box', 'boxes')} of the forecast for {words.day(now.start)}"
            )
            return self._put("targets", as_text(shapes), called)

        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.number_input("Boxes", 1, 500, 20, width=140, key=self._key("boxes"))
            actions.button("Make the boxes the targets", use, key=self._key("use boxes"), type="primary")
        st.caption(
            "The forecast is for these offenses and dates, and learns only from earlier days. For boxes that you made "
            "with other settings, download them on the Forecast page, and choose A file."
        )

    def _put(self, field: str, shape: str, called: str) -> Done:
        label = {"targets": "places", "control": "control_places"}[field]
        before = self.mine.named().get(self.name, self.operation)
        self._change(**{field: shape, label: called})
        undo = partial(self._put, field, getattr(before, field), getattr(before, label))
        what = "the targets" if field == "targets" else "the control area"
        return Done(f"Chose {what}: {called}." if shape else f"Cleared {what}.", undo)

    def _key(self, part: str) -> str:
        return f"operation:{self.name}:{part}"

    def _change(self, **fields: Any) -> None:
        self.mine.change(self.name, lambda operation: replace(operation, **fields))

    def _bound(
        self, field: str, value: object, read: Callable[[Any], object] = lambda typed: typed
    ) -> dict[str, Any]:
        return actions.bound(self._key(field), value, lambda typed: self._change(**{field: read(typed)}))
