"""The page's options, and adding and removing NIBRS files."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analytics.analysis.context import Context
from analytics.core import words
from analytics.nibrs import findings, gated
from analytics.nibrs.options import PRESETS, NibrsOptions
from analytics.nibrs.run.counting import SYNTHETIC, offense_names
from analytics.nibrs.views.quality import template
from analytics.reading.nibrs import read_nibrs
from analytics.render.exports import table_download
from analytics.store.nibrs import add_nibrs, stored_files
from analytics.web import access, actions, controls, downloads, show, trash, uploads
from analytics.web.form import Form
from analytics.web.pending import Pending
from analytics.web.text import escape

_PEERS = ("peers", "peer_count", "any_type", "charted")


def standing(context: Context) -> None:
    form = Form(NibrsOptions(), "nibrs", "{agency}", ["peers"])
    _whose(context, form, st.columns(3)[:2])
    found = gated.standing(context, form.options)
    if not (form.options.agency or access.current().is_viewer):
        st.info("Choose yours under **My agency**. Until then, this shows the busiest.")
    with st.expander("Change its peers"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            form.draw("peer_count", width=160)
            form.draw("any_type")
        others = _labels(gated.matrix(context, form.options).agencies.drop(found.ori))
        form.draw("peers", others, default=gated.standing(context, form.options).usual)
    if show.finding(findings.standing, context, form.options) and (
        offenses := gated.standing(context, form.options).offenses
    ):
        form.draw("charted", offenses, default=next(iter(offenses)), width=360)
        show.finding(findings.agency_by_agency, context, form.options)


def chosen_options(context: Context, tab: str) -> NibrsOptions:
    """The row has what this part of the page needs most, and the rest is folded away."""
    columns, folded = st.columns(4), st.expander("Expert settings")
    first = {"clusters": ("basis", "method"), "peers": ("offenses", "basis")}.get(tab, ("offenses", "target"))
    with folded:
        more = st.container(horizontal=True, vertical_alignment="bottom")
        with more:
            preset = Form(NibrsOptions(), "nibrs").draw("preset", width=230)
    form = Form(NibrsOptions(preset=preset), "nibrs", preset, PRESETS[preset].keys() - {"method"})

    def draw(name: str, choices: Mapping[str, str] | None = None, **style: Any) -> None:
        with columns[2 + first.index(name)] if name in first else more:
            form.draw(name, choices, **style, width="stretch" if name in first else 230)

    _whose(context, form, columns[:2])
    names = offense_names(gated.files(context, form.options.files))
    names = {code: name if name == code else f"{name} ({code})" for code, name in names.items()}
    usual = "Assaults" if gated.matrix(context, form.options).subject == "assaults" else "All"
    draw("offenses", {"all": "All offenses", **names} if names else {}, placeholder=usual)
    draw("basis")
    draw("method")
    with folded:
        form.rest("preset", "target", *_PEERS)
    targets, default = gated.targets(context, form.options)
    draw("target", targets, default=default)
    return form.options


def _whose(context: Context, form: Form[NibrsOptions], places: Sequence[DeltaGenerator]) -> None:
    """The files and my agency, which every part of the page has."""
    stored = {name: name for name in sorted(file.name for file in stored_files(context.workspace))}
    with places[1]:
        form.draw("files", stored, default=[file.name for file in gated.files(context, ())])
    with places[0]:
        form.draw("agency", gated.matrix(context, form.options).agencies["name"].sort_values().to_dict())
    if any(file.meta["synthetic"] for file in gated.files(context, form.options.files)):
        st.caption(SYNTHETIC)


def _labels(agencies: pd.DataFrame) -> dict[str, str]:
    """With what makes a peer."""
    people = agencies["population"].map("{:,.0f}".format, na_action="ignore")
    about = [", ".join(filter(pd.notna, each)) for each in zip(agencies["kind"], people, strict=True)]
    labels = agencies["name"] + [f" ({text})" * bool(text) for text in about]
    return dict(labels.sort_values())


def manage_files(context: Context) -> None:
    if not access.current().can_upload:
        st.info("You cannot add data here. Create a workspace on the Data page, or ask this one's owner.")
        return
    st.write(
        "Add a state's NIBRS zip from the FBI's Crime Data Explorer, just as it was downloaded; several states or "
        "years can go together. Or add a CSV with each jurisdiction's population, and either one row per incident "
        "or one row of counts per jurisdiction."
    )
    if pending := uploads.box("NIBRS zips or CSV files", key="nibrs", several=True):
        actions.button(
            "Add", pending.as_shown(partial(_add, pending)), key=pending.key("add"), type="primary"
        )
    downloads.button(table_download("Template for counts", "jurisdictions", template()))
    for file in stored_files(context.workspace) if access.current().can_edit else ():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.write(escape(file.name))
            trash.delete_button(file)


def _add(pending: Pending) -> str:
    files = read_nibrs(pending.uploads)
    with uploads.destination(files[0].name, pending) as workspace:
        add_nibrs(workspace, files)
    for setting in ("files", "offenses", "target"):
        controls.put(f"nibrs.{setting}", None)
    return f"Added {words.listed([file.name for file in files], 8)}."
