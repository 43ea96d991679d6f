"""The filter that all pages share."""

import streamlit as st

from analytics.analyses.context import PERIODS, Filter
from analytics.store.incidents import Incidents
from analytics.store.workspace import Workspace
from analytics.ui import access, controls


def sidebar_filter(workspace: Workspace) -> Filter:
    datasets = {item.name: item for item in workspace.items("dataset")}
    if not datasets:
        return Filter()
    with st.sidebar:
        name = controls.choice("Dataset", list(datasets), key="dataset")
        incidents = Incidents.of(datasets[name])
        viewer = access.current().is_viewer
        offenses: tuple[str, ...] = ()
        areas: tuple[str, ...] = ()
        if (names := incidents.offense_names()) or viewer:
            offenses = controls.several("Offenses", names, key="offense", placeholder="All offenses")
        if (names := incidents.area_names()) or viewer:
            areas = controls.several("Areas", names, key="area", placeholder="All areas")
        covered = incidents.period()
        if not (covered or viewer):
            return Filter(name, offenses, areas)
        period = controls.choice("Dates", PERIODS, key="period", help="Periods end on the data's last day.")
        if period != "custom":
            return Filter(name, offenses, areas, period)
        first = controls.day("From", key="from", default=covered and covered[0])
        last = controls.day("To", key="to", default=covered and covered[1])
        return Filter(name, offenses, areas, period, first, last)
