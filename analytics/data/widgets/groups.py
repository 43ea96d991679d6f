"""Offense groups: several of the agency's names counted as one."""

from collections import defaultdict
from functools import partial

import streamlit as st

from analytics.analysis.context import Context
from analytics.core import words
from analytics.errors import InputError
from analytics.store.datasets import Dataset, set_groups
from analytics.store.datasets.rules import existing
from analytics.store.workspace import LONGEST_NAME
from analytics.web import actions, tables
from analytics.web.actions import Done
from analytics.web.text import escape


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
        tables.table(table.set_axis(["Offense", "Incidents", "Group"], axis=1))
    with right:
        if context.workspace.read_only:
            st.caption("The sample is read-only. Upload a file of your own to group its offenses.")
        else:
            _add(dataset, context, list(offenses["offense"]))
            _existing(dataset, context)


def _add(dataset: Dataset, context: Context, offenses: list[str]) -> None:
    chosen_key, name_key = (actions.emptied(field, by="group") for field in ("offenses", "name"))

    def group() -> Done:
        chosen, name = st.session_state[chosen_key], st.session_state[name_key]
        if not (chosen and name.strip()):
            raise InputError("A group needs some offenses and a name. Give both.")
        follow = "Links, briefings and bookmarks that named one of them now show the group."
        news = f"Now counted as {name}: {words.listed(chosen)}. {follow}"
        return _regroup(context, dataset, dict.fromkeys(chosen, name), news)

    with st.form("offense group"):
        st.multiselect("Offenses", offenses, key=chosen_key)
        st.text_input("Count them as", max_chars=LONGEST_NAME, help="A new name, or a group's.", key=name_key)
        actions.button("Group them", group, key="group", submit=True, type="primary")


def _existing(dataset: Dataset, context: Context) -> None:
    members = defaultdict(list)
    for offense, group in dataset.groups.items():
        members[group].append(offense)
    for group, offenses in sorted(members.items()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{escape(group)}**: {escape(words.listed(offenses, 8))}", width="stretch")
            action = partial(_regroup, context, dataset, dict.fromkeys(offenses, ""), f"Ungrouped {group}.")
            actions.button("Ungroup", action, key=f"ungroup:{dataset.name}:{group}")


def _regroup(context: Context, dataset: Dataset, groups: dict[str, str], news: str) -> Done:
    """Change only these offenses' groups, where "" is none."""
    with context.workspace.writing():
        stored = existing(context.workspace, dataset.name).groups
        set_groups(context.workspace, dataset.name, stored | groups)
    before = {offense: stored.get(offense, "") for offense in groups}
    return Done(news, lambda: _regroup(context, dataset, before, "The groups are as they were.").news)
