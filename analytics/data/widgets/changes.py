"""Lists the incidents that an import adds, changes and lacks."""

from functools import partial

import pandas as pd
import streamlit as st

from analytics.render.exports import table_download
from analytics.store.datasets.changes import MOST_LISTED
from analytics.web import downloads, tables

_SHOWN_ROWS = 500
# What needs a decision comes first.
_OUTCOMES = {
    "missing": ("Missing", "The dataset has these, and this export lacks them. They stay."),
    "removed": ("Removed", "This export lacks these, so they are taken as withdrawn."),
    "retracted": ("Retracted", "This export retracts these with a negative count."),
    "outdated": ("Outdated", "An export that ends later has the last word on these."),
    "replaced": ("Replaced", "This export corrects these."),
    "new": ("New", "The dataset did not have these."),
}
_TIME_FORMS = {"month": "%Y-%m", "day": "%Y-%m-%d"}


def listing(rows: pd.DataFrame, key: str) -> None:
    """`rows` is from `store.datasets.changes.listing_of`."""
    parts = {outcome: rows[rows["outcome"] == outcome] for outcome in _OUTCOMES if len(rows)}
    parts = {outcome: part for outcome, part in parts.items() if len(part)}
    if not parts:
        return
    for tab, (outcome, part) in zip(
        st.tabs([_OUTCOMES[each][0] for each in parts]), parts.items(), strict=True
    ):
        with tab:
            most = f"{MOST_LISTED:,}" if len(part) == MOST_LISTED else "them all"
            more = f" The latest {_SHOWN_ROWS} are shown, and the download has {most}." * (
                len(part) > _SHOWN_ROWS
            )
            st.caption(_OUTCOMES[outcome][1] + more)
            tables.table(_worded(part.head(_SHOWN_ROWS), outcome), height=280 if len(part) > 7 else "auto")
            download = table_download(
                "This list (CSV)", f"{outcome}-incidents", partial(_worded, part, outcome)
            )
            downloads.button(download, key)


def _worded(rows: pd.DataFrame, outcome: str) -> pd.DataFrame:
    when = rows["start"].dt.strftime("%Y-%m-%d %H:%M")
    for precision, form in _TIME_FORMS.items():
        when = when.mask(rows["precision"] == precision, rows["start"].dt.strftime(form))
    what = "What changed" if outcome == "replaced" else "The dataset's version → this export's"
    columns = {"Case number": rows["id"], what: rows["what"], "When": when, "Offense": rows["offense"]}
    worded = pd.DataFrame(columns | {"Address": rows["address"]}).replace("", None).astype("string")
    return worded[[name for name in worded if name == "When" or worded[name].notna().any()]]
