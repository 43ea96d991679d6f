"""Widgets whose values are settings: kept in the address, carried by links, and fixed for viewers.

A page's settings also last to the next visit. The filter, the open part and dates would be stale by then.

A key is `page.name`, such as `forecast.days`; the shared filter's keys have no page. Labels are Markdown,
so pass users' text in them through `escape`. Options are always shown as plain text.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from analytics.core import words
from analytics.core.words import significant
from analytics.errors import InputError, StorageError
from analytics.web import access, actions, desk, secret

T = TypeVar("T")
Number = TypeVar("Number", int, float)
SettingValues = dict[str, list[str]]
Choices = Sequence[str] | Mapping[str, str]  # values, or values with their labels

_DRAFT = "settings"
EARLIEST, LATEST = date(1950, 1, 1), date(2100, 1, 1)


def choice(label: str, options: Choices, *, key: str, default: str | None = None, **style: Any) -> str:
    """One of the options; by default the first."""
    labels = _labeled(options)
    value = chosen_among(list(labels), key=key, default=default)
    default = default if default in labels else next(iter(labels))
    _chosen()[key] = [value]
    shown = [value] if _locked() else list(labels)
    st.selectbox(label, shown, format_func=labels.__getitem__, **bound(key, value, default), **style)
    return value


def chosen_among(values: Sequence[str], *, key: str, default: str | None = None) -> str:
    """What `choice` would show."""
    usual = default if default is not None and default in values else values[0]
    value: str = _read(key, lambda texts: texts[0], usual)
    if value not in values and _locked():
        raise InputError("What this link showed is no longer there. Ask whoever sent it for a new one.")
    return value if value in values else usual


def several(
    label: str, options: Choices, *, key: str, default: Sequence[str] = (), **style: Any
) -> tuple[str, ...]:
    """Any number of the options."""
    labels = _labeled(options)
    values = _read(key, lambda texts: [text for text in texts if text], list(default))
    # A viewer keeps a value that has left the data, since dropping the last one would mean "all".
    values = list(dict.fromkeys(value for value in values if value in labels or _locked()))
    _chosen()[key] = values or [""]
    shown = values if _locked() else list(labels)
    st.multiselect(
        label, shown, format_func=lambda value: labels.get(value, value), select_all=False,
        **bound(key, values, list(default)), **style,
    )  # fmt: skip
    return tuple(values)


def number(
    label: str, low: Number, high: Number, *, key: str, default: Number | None, scale: float = 1, **style: Any
) -> Any:
    """With no default, an empty box is None. The box shows the value in units of `scale`."""

    def parse(texts: list[str]) -> Number:
        if not low <= (value := type(low)(texts[0])) <= high:
            raise ValueError(value)
        return value

    def shown(value: Number | None) -> Any:
        return value if value is None or scale == 1 else significant(value / scale, 4)

    def write(key: str, new: list[Any] | None) -> None:
        put(key, new and [new[0] if scale == 1 else min(max(round(new[0] * scale, 6), low), high)])

    value = _read(key, parse, default)
    st.number_input(
        label, shown(low), None if high == math.inf else shown(high), None if default is None else "min",
        **bound(key, shown(value), shown(default), write), **style,
    )  # fmt: skip
    return value


def day(label: str, *, key: str, default: date | None = None, **style: Any) -> date | None:
    value = get_day(key) or default
    st.date_input(
        label,
        None,
        EARLIEST,
        LATEST,
        format="YYYY-MM-DD",
        **bound(key, value, default, put_in_tab),
        **style,
    )
    return value


def get_day(key: str) -> date | None:
    return _read(key, lambda texts: min(max(date.fromisoformat(texts[0]), EARLIEST), LATEST), None)


def tabs(options: Choices, *, key: str, default: str | None = None) -> str:
    """Which part of a page is open. Viewers may change this, and only the open part is computed."""
    labels = _labeled(options)
    default = default or next(iter(labels))
    value = _own().get(key, _settings().get(key, [default]))[0]
    value = value if value in labels else default
    arguments: dict[str, Any] = bound(key, value, None, put_in_tab) | {"disabled": False}
    st.segmented_control(
        "Part", list(labels), format_func=labels.__getitem__, required=True, label_visibility="collapsed",
        wrap=True, **arguments,
    )  # fmt: skip
    return value


def get(key: str) -> list[str]:
    """A setting that has no widget of its own, such as the cells of an edited table."""
    return list(filter(None, _settings().get(key, [])))


def position(key: str) -> str:
    """Where the reader is within a part, such as on which page of a list. Viewers may change this."""
    return "".join(_own().get(key, ()))


def pin(key: str, values: list[str]) -> None:
    """Have a link keep a default as it is now."""
    _chosen()[key] = values


def put_in_tab(key: str, values: Iterable[object] | None) -> None:
    """Change a setting in this tab, or with None reset it. A viewer's settings stay as they are."""
    _chosen().pop(key, None)
    if values is None:
        _own().pop(key, None)
    else:
        _own()[key] = [str(value) for value in values] or [""]


def put(key: str, values: Iterable[object] | None) -> None:
    """Change a setting, for the next visit too."""
    fixed = None if values is None else list(values)
    change(key, lambda _: fixed)


def change(key: str, new: Callable[[list[str]], Iterable[object] | None]) -> None:
    """Change a setting's values as this tab has them and as they are kept, which another tab may have changed."""
    put_in_tab(key, new(get(key)))
    if "." not in key or _locked():
        return

    def changed(kept: SettingValues) -> SettingValues:
        values = new(kept.pop(key, []))
        return kept if values is None else kept | {key: [str(value) for value in values] or [""]}

    try:
        desk.mine().change(_DRAFT, changed)
    except StorageError as error:
        actions.tell(actions.Done(f"That setting will not last to your next visit. {error}", failed=True))


def replace_all(settings: Mapping[str, list[str] | None], news: str) -> actions.Done:
    """An action that changes several settings, and can be undone."""
    before = {key: _own().get(key) for key in settings}
    for key, values in settings.items():
        put(key, values)
    return actions.Done(news, lambda: replace_all(before, "The settings are as they were.").news)


def reset_button(page: str) -> None:
    """Settings that last may lie folded away, so the sidebar says when there are any."""
    changed = [key for key in for_pages([page]) if "." in key and not key.endswith(".part")]
    if changed and not _locked():
        with st.sidebar:
            st.caption("This page has settings of yours, which it keeps for your next visit.")
            action = partial(replace_all, dict.fromkeys(changed), "This page has its default settings again.")
            actions.button("Reset its settings", action, key="reset", icon=":material/restart_alt:")


def distinct(labels: Mapping[str, str]) -> dict[str, str]:
    """The browser tells options apart by their labels, so those that repeat get a number."""
    return dict(zip(labels, words.distinct(labels.values()), strict=True))


def for_pages(pages: Iterable[str], *, pinned: bool = False) -> SettingValues:
    """The settings of these pages and of the filter. `pinned` adds the choices that were left at defaults."""
    settings = _own() | (_chosen() if pinned else {})
    prefixes = tuple(f"{page}." for page in pages)
    return {key: values for key, values in settings.items() if "." not in key or key.startswith(prefixes)}


def read_address(page: str) -> None:
    """Take the settings from an address that the user brought: a reload, a bookmark or the Back button."""
    address = _address()
    written = st.session_state.get("address")
    # A change of page arrives with an empty address.
    if address and address != written:
        # On arrival, what was kept fills in what the address leaves out.
        for key in for_pages([page]) if written else ():
            put_in_tab(key, None)
        brought = {key: values for key, values in address.items() if key != access.LINK_PARAMETER}
        _own().update(secret.unmasked(desk.mine(), brought))
        st.session_state["address"] = address


def pass_over_address() -> None:
    """For a run that a widget began. A slow browser still sends the address from before the last change."""
    if "address" in st.session_state:
        st.session_state["address"] = _address()


def write_address(page: str) -> None:
    address = {
        access.LINK_PARAMETER: [st.session_state["link"]],
        **secret.masked(desk.mine(), for_pages([page])),
    }
    st.session_state["address"] = address
    if address != _address():
        st.query_params.from_dict(address)


def _address() -> SettingValues:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def _own() -> SettingValues:
    if "settings" not in st.session_state:
        st.session_state["settings"] = desk.mine().draft(_DRAFT)
    own: SettingValues = st.session_state["settings"]
    return own


def _chosen() -> SettingValues:
    """What each list of options last showed. A link pins these: a later default might be another dataset."""
    chosen: SettingValues = st.session_state.setdefault("chosen", {})
    return chosen


def _locked() -> bool:
    return access.current().is_viewer


def _settings() -> Mapping[str, list[str]]:
    granted = access.current()
    return granted.link.view.settings if granted.link and granted.is_viewer else _own()


def _read(key: str, parse: Callable[[list[str]], T], default: T) -> T:
    try:
        return parse(_settings()[key])
    except (KeyError, IndexError, ValueError):
        return default


def _labeled(options: Choices) -> Mapping[str, str]:
    return distinct(options) if isinstance(options, Mapping) else {option: option for option in options}


def bound(
    key: str, value: object, default: object, write: Callable[[str, Any], None] = put
) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and write a change back to the settings."""

    def keep(new: object) -> None:
        write(key, None if new is None or new == default else new if isinstance(new, list) else [new])

    return actions.bound(f"control:{key}", value, keep) | {"disabled": _locked()}
