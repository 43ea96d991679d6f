"""The sheet's options, and the agency's own order of offenses and end of the week."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from analytics.analysis.context import Context
from analytics.core.filter import WEEKDAYS
from analytics.overview.methods.offenses import ordered
from analytics.overview.options import CLASSES, OverviewOptions
from analytics.store.workspace import Workspace
from analytics.web import access, actions
from analytics.web.form import Form

_DATES = ("period_from", "period_to", "against_from", "against_to")


def sheet_options(context: Context, form: Form[OverviewOptions]) -> OverviewOptions:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in ("by", "against"):
            form.draw(name, width=190)
        week_end(context, form)
        with st.popover("Two periods of your own", icon=":material/date_range:"), st.container(width=380):
            for pair in (_DATES[:2], _DATES[2:]):
                with st.container(horizontal=True):
                    for name in pair:
                        form.draw(name)
            st.caption("Only the first is needed. Without the last two, the days just before are taken.")
            if any(form.values[name] for name in _DATES) and not access.current().is_viewer:
                actions.button("Back to the usual periods", partial(form.reset, *_DATES), key="usual periods")
        if access.current().can_edit and context.dataset:
            with st.popover("Offense order", icon=":material/format_list_numbered:"):
                _order(context)
    return form.options


def week_end(context: Context, form: Form[OverviewOptions]) -> None:
    """The workspace's, for all its sheets and briefings. In the sample city it is this visitor's own."""
    if not access.current().link:
        form.draw("week_ends", width=190)
        return
    option, workspace = form.declared["week_ends"], context.workspace
    labels, usual = {"": option.unset} | WEEKDAYS, workspace.preferences().get("week_ends", "")
    st.selectbox(
        option.label, list(labels), format_func=labels.__getitem__, width=190, disabled=workspace.read_only,
        help="For the Summary too, and for all of this workspace's briefings.",
        **actions.bound("week ends", usual, lambda day: workspace.prefer(week_ends=day or None)),
    )  # fmt: skip


def _order(context: Context) -> None:
    workspace = context.workspace
    stored = workspace.preferences().get("order", ())
    rows = pd.DataFrame(
        ordered(context.whole.offense_names(), stored).items(), columns=["Offense", "Subtotal"]
    )
    st.caption(
        "Double-click a cell. Type an offense's new place, or choose its subtotal. Every sheet follows."
    )
    st.data_editor(
        rows.assign(Place=rows.index + 1)[["Place", "Offense", "Subtotal"]],
        hide_index=True,
        disabled=["Offense"],
        width=460,
        column_config={
            "Place": st.column_config.NumberColumn(min_value=1, step=1, required=True),
            "Subtotal": st.column_config.SelectboxColumn(options=CLASSES, required=True),
        },
        # A new key drops the editor's own record of edits, which names rows by position.
        **actions.on_change(f"order:{hash(tuple(rows.itertuples()))}", partial(_reorder, workspace, rows)),
    )
    if stored:
        actions.button("Order them by their names", partial(_keep, workspace, None), key="guess the order")


def _reorder(workspace: Workspace, rows: pd.DataFrame, edits: Any) -> None:
    """An offense that moves in among others takes their subtotal. Other datasets' offenses keep their order."""
    order = list(rows.itertuples(index=False, name=None))
    for at, changed in edits["edited_rows"].items():
        name = rows["Offense"].iloc[int(at)]
        place = min(max(int(changed.get("Place") or int(at) + 1), 1), len(order)) - 1
        order = [each for each in order if each[0] != name]
        order.insert(place, (name, changed.get("Subtotal") or rows["Subtotal"].iloc[place]))
    own = {name.casefold() for name, _ in order}
    others = [each for each in workspace.preferences().get("order", ()) if each[0].casefold() not in own]
    workspace.prefer(order=[*order, *others])


def _keep(workspace: Workspace, order: Any) -> actions.Done:
    before = workspace.preferences().get("order")
    workspace.prefer(order=order)
    return actions.Done("Changed the order of the offenses.", partial(_keep, workspace, before))
