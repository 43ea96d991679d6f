"""The Briefing page's parts: one briefing with its files, those that were issued, and the letterhead."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import PurePath

import streamlit as st

from analytics.analysis.briefings import starting_point
from analytics.analysis.context import Context
from analytics.analysis.recipes import Briefing
from analytics.briefing import gated
from analytics.briefing.options import STARTS
from analytics.briefing.run import editions
from analytics.briefing.views.files import FORMATS, briefing_files
from analytics.briefing.views.layout import layout
from analytics.briefing.widgets.editor import Editor
from analytics.core import words
from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.reading import Upload
from analytics.render.exports import Download, file_stem, zip_bytes
from analytics.store import issued, letterhead
from analytics.store.items import Item
from analytics.store.workspace import LONGEST_NAME, Workspace
from analytics.web import access, actions, controls, downloads, sharing, show, trash, uploads
from analytics.web.briefing import OPEN, SHARED, briefings
from analytics.web.shelves import Mine
from analytics.web.text import escape

_AREA, _LISTED = "briefing.area.part", 30


def own(context: Context) -> None:
    mine, granted = briefings(), access.current()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = (
            mine.open_name()
            if granted.is_viewer
            else controls.choice("Briefing", list(mine.named()), key=OPEN, width=320)
        )
        if not granted.is_viewer:
            _new(context, mine)
        if granted.is_owner:
            sharing.button(context.workspace, "briefing", partial(_pinned, mine, name))
        mine.delete_button(name)
    st.write(
        "To add a finding, choose **Add to briefing** beside it on any page. Each file has the latest data."
    )
    mine.remark()

    def current() -> Briefing:
        """As it is when a file is asked for, which may be after a note was typed."""
        if (stored := mine.named().get(name)) is None:
            raise InputError(f"The briefing “{name}” was deleted meanwhile. Reload the page.")
        return replace(stored, detail=stored.detail and context.detail)

    with st.container(), show.problems():
        if current().entries:
            _files(context, name, current, editing=True)
    Editor(context, mine, name).draw(mine.named()[name])


def shared(context: Context) -> None:
    """The briefing that a viewer's link shows."""
    if (shown := gated.shared(context, "".join(controls.get(SHARED)))) is None:
        raise InputError(
            "The briefing that this link showed is no longer there. Ask whoever sent it for a new one."
        )
    _files(context, shown.title, lambda: shown, editing=False)


def _new(context: Context, mine: Mine[Briefing]) -> None:
    name_key, kind_key = (actions.emptied(field, by="new briefing") for field in ("name", "kind"))

    def create() -> None:
        kind = st.session_state[kind_key]
        dataset = Filter(dataset=next(iter(controls.get("dataset")), None))
        start = starting_point(context.workspace, kind, dataset) if kind else Briefing()
        mine.add(st.session_state[name_key].strip() or STARTS.get(kind, ""), start)

    labels = STARTS | {"": "Empty"}
    captions = [
        "The city, for command staff.",
        "One for each district.",
        "Alerts, places to patrol, and the last 3 days.",
        "",
    ]
    with (
        st.popover("New briefing", icon=":material/add:", key=name_key + ":panel"),
        st.form("new briefing", border=False),
    ):
        st.radio("Start from", list(labels), format_func=labels.__getitem__, captions=captions, key=kind_key)
        st.text_input("Its name", max_chars=LONGEST_NAME, key=name_key)
        actions.button("Create the briefing", create, key="new briefing", submit=True, type="primary")


def _pinned(mine: Mine[Briefing], name: str) -> dict[str, list[str]]:
    mine.change(name, lambda briefing: briefing)  # until now, it may never have been stored
    item = mine.desk.granted.workspace.item(mine.shelf.kind, name)
    assert item
    return {SHARED: [item.saved]}


def _files(context: Context, name: str, current: Callable[[], Briefing], editing: bool) -> None:
    workspace, stem = context.workspace, f"{file_stem(name)[:60]}-{date.today()}"
    labels = list(editions(current(), workspace))
    label = next((each for each in labels if each == controls.position(_AREA)), labels[0])

    def one(extension: str) -> bytes:
        return FORMATS[extension](
            layout(editions(current(), workspace).get(label) or _gone(label), workspace)
        )

    def issue() -> str:
        item = issued.issue(workspace, name, briefing_files(current(), workspace, stem, FORMATS))
        controls.put_in_tab("briefing.part", ["issued"])
        return f"Issued “{item.name}”. Send these files: they will stay as they are."

    with st.container(horizontal=True, vertical_alignment="center"):
        if label:
            bound = actions.bound(f"area:{name}", label, lambda new: controls.put_in_tab(_AREA, [new]))
            st.selectbox("Area", labels, label_visibility="collapsed", width=200, **bound)
        own = "-".join(filter(None, [stem, label and file_stem(label)[:40]]))
        files = [
            Download(each[1:].upper(), own + each, partial(one, each), each == ".pdf") for each in FORMATS
        ]
        if len(labels) > 1:
            every = lambda: zip_bytes(briefing_files(current(), workspace, stem, [".pdf"]))  # noqa: E731
            files.append(Download(f"All {len(labels):,} PDFs", f"{stem}.zip", every))
        for file in files:
            downloads.button(file, after_edits=editing)
        if access.current().can_edit:
            help = "Keep the files as they are now, since late reports will change the figures."
            actions.button("Issue", issue, key=f"issue:{name}", icon=":material/inventory_2:", help=help)
        preview = not editing or st.toggle("Preview")
    if preview:
        with st.spinner("Working…", show_time=True):
            st.iframe(one(".html").decode(), height=800)


def _gone(label: str) -> Briefing:
    raise InputError(
        f"The briefing has changed, and has no file for {label or 'the whole city'}. Reload the page."
    )


def issued_list(workspace: Workspace) -> None:
    items = workspace.items(issued.KIND)
    st.write(
        "These are kept as they were sent, whatever has been imported since."
        if items
        else "None yet. Choose **Issue** on a briefing to keep its files as they are when you send them."
    )
    if len(items) > _LISTED:
        months = list(dict.fromkeys(item.saved[:7] for item in items))
        month = st.selectbox("Issued in", months, width=200)
        items = [item for item in items if item.saved.startswith(month)]
    for item in items:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{escape(item.name)}**  \n:small[{escape(item.meta['by'])}]", width="stretch")
            for extension in dict.fromkeys(PurePath(name).suffix for name in item.meta["names"]):
                downloads.button(_as_issued(item, extension), item.saved)
            trash.delete_button(item)


def _as_issued(item: Item, extension: str) -> Download:
    names, kind = (
        [name for name in item.meta["names"] if PurePath(name).suffix == extension],
        extension[1:].upper(),
    )
    if len(names) == 1:
        return Download(kind or "File", names[0], lambda: issued.files_of(item)[names[0]])
    return Download(
        words.counted(len(names), f"{kind} file"),
        f"{file_stem(item.name)} {kind}.zip",
        lambda: zip_bytes(
            {name: content for name, content in issued.files_of(item).items() if name in names}
        ),
    )


def letterhead_form(workspace: Workspace) -> None:
    def keep_logo(logo: str, news: str) -> actions.Done:
        before = letterhead.logo_of(workspace)
        letterhead.set_logo(workspace, logo)
        return actions.Done(news, lambda: keep_logo(before, "The logo is as it was.").news)

    def take(file: Upload) -> actions.Done:
        return keep_logo(letterhead.read_logo(file.name, file.data), f"{file.name} is now the logo.")

    st.write("These head every briefing and bulletin of this workspace.")
    with st.container(width=520):
        preference(workspace, "agency", "Agency", letterhead.agency_of(workspace))
        uploads.at_once("Logo", take, key="logo")
        if logo := letterhead.logo_of(workspace):
            st.html(f'<img src="{logo}" alt="The logo" style="max-height:90px;background:#fff">')
            actions.button("Remove the logo", partial(keep_logo, "", "Removed the logo."), key="remove logo")


def preference(workspace: Workspace, name: str, label: str, value: str, help: str | None = None) -> None:
    def keep(text: str) -> None:
        workspace.prefer(**{name: text.strip() or None})

    actions.text(st.text_input, label, value, keep, key=f"preference:{name}", max_chars=200, help=help)
