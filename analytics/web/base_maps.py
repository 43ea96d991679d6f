"""A base map's address names its content, so a browser fetches it once. Fetching it takes access to its workspace."""

from weakref import WeakValueDictionary

import streamlit as st

from analytics.render.base_map import BaseMap
from analytics.web import access

ROUTE = "/base-map/{link}/{digest}"
# By link and digest. A tab's state holds those that it shows.
SHOWN: WeakValueDictionary[tuple[str, str], BaseMap] = WeakValueDictionary()


def address(base: BaseMap) -> str:
    key = access.current().id, base.digest
    st.session_state.setdefault("base maps", {})[key] = SHOWN.setdefault(key, base)
    return ROUTE.format(link=key[0], digest=key[1])
