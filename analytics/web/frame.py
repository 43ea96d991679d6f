"""What surrounds every page: the menu, the choice of workspace, the address and the errors."""

import streamlit as st

from analytics.errors import FAULT, user_message
from analytics.store.links import held_by
from analytics.web import access, actions, controls, server, show
from analytics.web.pages import DESTINATION, PAGES, page_file

WATCH_SECONDS = 3

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 2.6rem clamp(1rem, 5vw - 26px, 2.2rem) 4rem; max-width: 1400px }
[data-testid="stHeader"] { background: transparent; pointer-events: none }
[data-testid="stToolbar"] { pointer-events: none }
[data-testid="stHeader"] button { pointer-events: auto }
[data-testid="stSidebarHeader"] { margin-bottom: .3rem }
[data-testid="stCaptionContainer"] { opacity: .8 }
[data-testid="stBottomBlockContainer"] { padding: .5rem clamp(1rem, 5vw - 26px, 2.2rem); max-width: 1400px }
[data-testid="stMetricValue"] { font-size: 1.6rem }
[class*="st-key-selection"] { margin-top: -1.1rem }
[class*="st-key-condition"] button { min-height: 0; padding: .15rem .7rem; border-radius: 1rem; background: #2b7fc322 }
/* Maps are fitted to this width, so the panel beside one goes under it on a narrow screen. */
[data-testid="stColumn"]:has(.st-key-incident-map) { min-width: min(590px, 100%) }
[data-testid="stColumn"]:has(.st-key-incident-map) + * { min-width: 260px; flex-grow: 1 }
/* The table's own search would see only the page of rows that it has. */
.st-key-incident-table [data-testid="stElementToolbar"] { display: none }
[class*="st-key-choices"] button { text-align: left }
[class*="st-key-choices"] button p { font-size: 1rem }
[class*="st-key-sentence"] p { font-size: 1.15rem }
[data-testid="stDeckGlJsonChart"] { border: 1px solid #8884; border-radius: .4rem; overflow: hidden }
/* The base map lies over the data, so that no shading hides a street's name. Tiles tint it, as ink would. */
[data-testid="stDeckGlJsonChart"] div:has(> .mapboxgl-map) { z-index: 1 !important; pointer-events: none }
[data-testid="stDeckGlJsonChartZoomButton"] { z-index: 2 }
[class*="st-key-tiled"] [data-testid="stDeckGlJsonChart"] { background: #fff }
[class*="st-key-tiled"] div:has(> .mapboxgl-map) { mix-blend-mode: multiply }
</style>"""

_LENS = """<circle cx="14" cy="14" r="10" fill="none" stroke="#2b7fc3" stroke-width="3"/>
<path d="M21 21l8 8" stroke="#2b7fc3" stroke-width="4"/><circle cx="14" cy="14" r="4.5" fill="#e0550b"/>"""
_ICON = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{_LENS}</svg>'
_LOGO = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 150 32">{_LENS}
<text x="37" y="24" fill="#2b7fc3" font-family="sans-serif" font-size="21" font-weight="700">Beatlens</text></svg>"""


def run() -> None:
    # Without an icon of ours, the browser would fetch the page's from Google.
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=230)
    st.html(_STYLE)
    st.logo(_LOGO, size="large", icon_image=_ICON)
    if granted := access.find():
        if actions.waiting():
            controls.pass_over_address()
        actions.perform(granted)
        access.follow()
        granted = access.find()
    allowed = granted.pages if granted else []
    pages = {
        name: st.Page(
            page_file(name),
            title=title,
            icon=f":material/{icon}:",
            visibility="visible" if name in allowed else "hidden",
        )
        for name, (title, icon) in PAGES.items()
    }
    home = st.Page(lambda: None, title="Beatlens", default=True, visibility="hidden")
    page = st.navigation([home, *pages.values()], expanded=True)
    if granted is None:
        st.warning(access.REFUSAL)
        st.link_button("Open Beatlens", "/")
        return
    if page is home:
        controls.read_address("")  # before the switch clears it
        st.switch_page(pages[_first_page(granted)])
    if (wanted := st.session_state.pop(DESTINATION, page.url_path)) != page.url_path:
        st.switch_page(pages[wanted])
    st.session_state["page"] = page.url_path
    _choose_workspace(granted)
    if granted.link and not granted.is_owner:
        _watch()
    controls.read_address(page.url_path)
    actions.show_news((page.url_path, controls.for_pages([page.url_path])))
    with show.problems():
        page.run()
    controls.reset_button(page.url_path)
    controls.write_address(page.url_path)
    access.arrived()


def show_error(error: Exception) -> bool:
    """Streamlit logs the traceback; the user gets a sentence."""
    if message := user_message(error):
        show.problem(message)
    else:
        st.error(FAULT)
    return True


def _first_page(granted: access.Access) -> str:
    if granted.is_viewer:
        return granted.pages[0]
    return "overview" if granted.workspace.item("dataset") else "data"


def _choose_workspace(granted: access.Access) -> None:
    links = held_by(server.catalogue(), access.browser())
    if not links or granted.previewing:
        return
    names = {
        link.id: link.workspace.name + ("" if link.role == "owner" else f" ({link.name})") for link in links
    }
    names[access.SAMPLE] = "Sample city (synthetic)"
    # The browser knows an option by its label, so a box must not outlive its labels.
    names = controls.distinct(
        {id: names[id] for id in sorted(names, key=lambda id: (id == access.SAMPLE, names[id], id))}
    )
    bound = actions.bound(f"workspace:{hash(tuple(names.items()))}", granted.id, access.move_to)
    st.sidebar.selectbox("Workspace", list(names), format_func=names.__getitem__, **bound)


@st.fragment(run_every=WATCH_SECONDS)
def _watch() -> None:
    """Clear a tab that stands open when its link is revoked or expires."""
    if access.find() is None:
        st.rerun()
