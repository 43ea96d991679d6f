"""Which columns to count by."""

import streamlit as st

from analytics.analysis.context import Context
from analytics.core import schema
from analytics.incidents.options import IncidentOptions
from analytics.web import access, controls

_BY, _ACROSS = "incidents.by", "incidents.across"


def chosen_options(context: Context) -> IncidentOptions:
    """One that has gone stays chosen, so that the page says so."""
    chosen = [*controls.get(_BY), *controls.get(_ACROSS)]
    offered = (
        [schema.OFFENSE]
        if access.current().is_viewer
        else [each.key for each in context.whole.source.offered()]
    )
    labels = {key: schema.label(key) for key in (*offered, *chosen)}
    with st.container(horizontal=True):
        by = controls.choice("Count by", labels, key=_BY, default=schema.OFFENSE, width=240)
        across = controls.choice("And by", {"": "Nothing"} | labels, key=_ACROSS, width=240)
    return IncidentOptions(by=by, across=across or None)
