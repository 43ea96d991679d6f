"""The list of alerts and what can be done with one, and adding incidents to a series."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from analytics.analysis.context import Context
from analytics.analysis.gazetteer import gazetteer_in
from analytics.analysis.series import SeriesChoice, crime_label
from analytics.errors import InputError
from analytics.patterns import findings
from analytics.patterns.findings import AlertOptions, SeriesLinkOptions
from analytics.patterns.options import ReplayOptions, ScanOptions
from analytics.patterns.run import linking
from analytics.patterns.run.alerts import Alert, Scanned
from analytics.patterns.run.replay import replay
from analytics.patterns.run.tracking import COMEBACK, dismiss, series_with, watched
from analytics.patterns.views import sentences
from analytics.render.maps import Map
from analytics.spatial.gazetteer import in_a_sentence
from analytics.store.incidents.source import OWN
from analytics.store.series import KIND, Crimes, crimes_of, oldest_first, save_series
from analytics.store.workspace import LONGEST_NAME, free_name
from analytics.web import access, actions, controls, pages, show
from analytics.web.actions import Done
from analytics.web.form import Form
from analytics.web.text import escape

PART, SERIES, _ALERT = "patterns.part", "patterns.series", "patterns.alert.part"
CITY_MAP_HEIGHT = 300
_BADGES = {"new": "red", "growing": "orange", "quiet": "blue"}


def mention(context: Context) -> None:
    """On another page. Data that cannot be scanned is told why on the Patterns page."""
    if "patterns" not in access.current().pages:
        return
    with suppress(InputError):
        with st.spinner("Scanning for patterns…"):
            found = watched(context, ScanOptions())
        with st.container(border=True, gap=None):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(escape(sentences.summary(found)))
                actions.button(
                    "Open Patterns",
                    _open,
                    key="open patterns",
                    type="tertiary",
                    icon=":material/notifications_active:",
                )
            show.points(sentences.news(found, gazetteer_in(context)))


def alerts(
    context: Context, adopt: Callable[[Crimes], Done], bulletin: Callable[[SeriesChoice, str], None]
) -> None:
    """`adopt` makes an unsaved series of some crimes, and `bulletin` draws the button for theirs."""
    options = Form(AlertOptions(), "patterns").finish()

    def listing(city: Map | None) -> None:
        found, chosen = _chosen(context, options)
        left, right = st.columns([3, 2]) if city else (st.container(), None)
        with left:
            _choices(context, found.live, chosen)
            dismissed = [each for each in found.alerts if each.dismissed]
            for title, folded in (
                ("Weaker clusters, which are not alerts", found.weaker),
                ("Dismissed", dismissed),
            ):
                if folded:
                    with st.expander(f"{title} ({len(folded)})"):
                        _choices(context, folded, chosen)
        if city and right:
            with right:
                show.map(
                    city,
                    context,
                    "alerts",
                    clicked=lambda _, at: _choose(found.live[at]),
                    version=chosen and chosen.key,
                    height=CITY_MAP_HEIGHT,
                )

    if show.finding(findings.alerts, context, options.for_scan, body=listing) and (
        alert := _chosen(context, options)[1]
    ):
        buttons = partial(_buttons, alert=alert, adopt=adopt, bulletin=bulletin)
        show.finding(findings.alert, context, replace(options, alert=alert.key), more=buttons)


def record(context: Context) -> None:
    form = Form(ReplayOptions(), "patterns")
    form.row("weeks")
    options, bar = form.finish(), st.empty()
    # Each week is kept, and a step of the bar is where Streamlit stops for someone who has left.
    with suppress(InputError):
        replay(context.incidents, options, lambda done: bar.progress(done, "Replaying past weeks…"))
    bar.empty()
    show.finding(findings.record, context, options)


def link_options(context: Context, series: SeriesChoice, *skipped: str) -> SeriesLinkOptions:
    form = Form(SeriesLinkOptions(series=series), "patterns")
    if context.dataset:
        own = {
            each.key: each.label
            for each in context.whole.source.offered()
            if each.table == OWN and not each.role
        }
        with st.expander("What to compare"):
            form.rest(*skipped, columns=own, searched={name: name for name in context.whole.offense_names()})
    return form.options


def candidates(context: Context, options: SeriesLinkOptions, extend: Callable[[Crimes], Done]) -> None:
    key = f"add candidates:{options.series.name}"
    field = actions.emptied("which", by=key)

    def adding(context: Context) -> None:
        rows = linking.candidates(options.series.load(context), context.whole, options).rows
        labels = {
            crime: crime_label(rank, crime) for rank, crime in zip(rows["rank"], crimes_of(rows), strict=True)
        }

        def add() -> Done:
            if not (chosen := st.session_state[field]):
                raise InputError("Choose the incidents to add first.")
            return extend(oldest_first(chosen))

        if labels:
            with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
                st.multiselect(
                    "Those that belong",
                    labels,
                    format_func=labels.__getitem__,
                    key=field,
                    select_all=False,
                    width=520,
                )
                actions.button("Add to the series", add, key=key, submit=True, type="primary")

    may_add = access.current().can_edit or not options.series.name
    show.finding(findings.candidates, context, options, more=adding if may_add else None)


def _open() -> None:
    controls.put_in_tab(PART, None)
    pages.go_to("patterns")


def _chosen(context: Context, options: ScanOptions) -> tuple[Scanned, Alert | None]:
    found = watched(context, options)
    return found, found.with_key(controls.position(_ALERT)) or found.with_key("")


def _choose(alert: Alert) -> None:
    controls.put_in_tab(_ALERT, [alert.key])


def _choices(context: Context, listed: Sequence[Alert], chosen: Alert | None) -> None:
    gazetteer = gazetteer_in(context)
    with st.container(gap="xsmall", key=f"choices-{listed[0].key}" if listed else None):
        for each in listed:
            number = f"**No. {each.number}** " * bool(each.number)
            badge = f":{_BADGES[each.status]}-badge[{escape(sentences.status(each))}] " if each.status else ""
            actions.button(
                number + badge + escape(sentences.alert_sentence(each, gazetteer)),
                partial(_choose, each),
                key=f"alert:{each.key}",
                icon=f":material/radio_button_{'' if each is chosen else 'un'}checked:",
                type="tertiary",
                wrap=True,
            )


def _buttons(
    context: Context,
    alert: Alert,
    adopt: Callable[[Crimes], Done],
    bulletin: Callable[[SeriesChoice, str], None],
) -> None:
    granted, workspace = access.current(), context.workspace
    place = in_a_sentence(sentences.place_of(alert, gazetteer_in(context)))
    title = f"{alert.offense[:1].upper() + alert.offense[1:] or 'Incidents'} near {place}"[:LONGEST_NAME]

    def open_series(name: str) -> None:
        controls.put(SERIES, [name])
        controls.put_in_tab(PART, ["series"])

    def save() -> Done | str:
        if not granted.can_edit:
            controls.put_in_tab(PART, ["series"])
            return adopt(alert.crimes)
        with workspace.writing():
            if (name := series_with(workspace, alert)) is None:  # another tab may have saved it
                taken = [each.name for each in workspace.items(KIND)]
                name = save_series(workspace, free_name(title, taken), alert.crimes).name
        open_series(name)
        return f"Saved the series “{name}”."

    if not granted.is_viewer:
        if name := series_with(workspace, alert):
            actions.button(
                "Open its series",
                partial(open_series, name),
                key=f"its series:{alert.key}",
                help=escape(name),
                type="primary",
            )
        else:
            label = "Save as a series" if granted.can_edit else "Work on it as a series"
            actions.button(label, save, key=f"to series:{alert.key}", icon=":material/link:", type="primary")
    bulletin(SeriesChoice(crimes=alert.crimes), title)
    if granted.can_edit and alert.number:
        label = "Bring it back" if alert.dismissed else "Dismiss"
        action = partial(_dismiss, context, alert.number, not alert.dismissed)
        actions.button(label, action, key=f"dismiss:{alert.number}:{alert.dismissed}")


def _dismiss(context: Context, number: int, dismissed: bool) -> Done:
    dismiss(context.workspace, number, dismissed)
    controls.put_in_tab(_ALERT, None)
    said = (
        f"Dismissed alert {number}. It comes back if it gains {COMEBACK} more incidents."
        if dismissed
        else f"Alert {number} is back."
    )
    return Done(said, partial(_dismiss, context, number, not dismissed))
