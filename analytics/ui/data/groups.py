"""Offense groups: several of the agency's names counted as one."""

from collections import defaultdict

import streamlit as st

from analytics import words
from analytics.analyses.context import Context
from analytics.errors import InputError
from analytics.store.datasets import Dataset, set_groups
from analytics.store.workspace import LONGEST_NAME
from analytics.ui import show
from analytics.ui.data.draft import finish
from analytics.ui.text import plain


def groups(dataset: Dataset, context: Context) -> None:
    offenses = dataset.as_imported.query("incidents/per_offense")
    if offenses.empty:
        raise InputError(f"{dataset.name} has no offenses to group. Import a file with an offense column.")
    st.write(
        "Count several offenses as one, such as the old and new names for burglary. "
        "Every page then shows the group in their place, and later imports follow it."
    )
    left, right = st.columns(2, gap="large")
    with left:
        table = offenses.assign(group=offenses["offense"].map(dataset.groups).astype("string"))
        show.table(table.set_axis(["Offense", "Incidents", "Group"], axis=1))
    with right:
        if context.workspace.read_only:
            st.caption("The sample is read-only. Upload a file of your own to group its offenses.")
        else:
            with show.problems():
                _add(dataset, context, list(offenses["offense"]))
            _existing(dataset, context)


def _add(dataset: Dataset, context: Context, offenses: list[str]) -> None:
    with st.form("offense group", clear_on_submit=True):
        chosen = st.multiselect("Offenses", offenses)
        name = st.text_input("Count them as", max_chars=LONGEST_NAME, help="A new name, or a group's.")
        if not st.form_submit_button("Group them", type="primary"):
            return
    if not (chosen and name.strip()):
        raise InputError("A group needs some offenses and a name. Give both.")
    set_groups(context.workspace, dataset.name, dataset.groups | dict.fromkeys(chosen, name))
    finish(f"Now counted as {name}: {words.listed(chosen)}.")


def _existing(dataset: Dataset, context: Context) -> None:
    members = defaultdict(list)
    for offense, group in dataset.groups.items():
        members[group].append(offense)
    for group, offenses in sorted(members.items()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(group)}**: {plain(words.listed(offenses, 8))}", width="stretch")
            if st.button("Ungroup", key=f"ungroup:{group}"):
                rest = {offense: other for offense, other in dataset.groups.items() if other != group}
                set_groups(context.workspace, dataset.name, rest)
                finish(f"Ungrouped {group}.")
