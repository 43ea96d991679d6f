"""How every page begins."""

from dataclasses import replace

import streamlit as st

from analytics.analysis.context import Context
from analytics.analysis.register import FEATURES
from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.web import access, sharing, trash
from analytics.web.filter import opening
from analytics.web.filter.bar import filter_bar
from analytics.web.pages import PAGES


def begin(name: str, *, filtered: bool = True) -> Context:
    """Check access, and draw the title and, on a page that uses incidents, the filter."""
    granted = access.current()
    if name not in granted.pages:
        raise InputError("Your link does not include this page. Choose one from the menu.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(PAGES[name].title, anchor=False)
        opening.way_back(name)
        if granted.is_owner and name in FEATURES:
            sharing.button(granted.workspace, name)
    if granted.link is None:
        next_step = (
            "A file that you import goes into a private workspace."
            if name == "data"
            else "Upload your own on the Data page."
        )
        st.caption(f"Alder Falls is a fictional city, and its data is synthetic. {next_step}")
    elif granted.previewing:
        st.info("This is a preview of what the link shows.", icon=":material/visibility:")
    elif granted.is_viewer:
        st.caption("This view was shared with you. It follows the latest data, and its settings are fixed.")
    if granted.can_edit:
        with st.container():
            trash.damage(granted.workspace)
    context = Context(granted.workspace, Filter(), granted.detail)
    return replace(context, filter=filter_bar(context)) if filtered else context
