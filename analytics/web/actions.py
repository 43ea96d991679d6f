"""Everything that changes stored data: done once, to the end, and on what the user was looking at.

A click only queues its action. The next run does it before it draws anything, in a thread of its own, since
Streamlit stops a script wherever it stands when the user clicks again.
"""

import threading
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

from analytics.errors import user_message
from analytics.web import access
from analytics.web.text import escape


@dataclass(frozen=True)
class Done:
    news: str
    undo: "Action | None" = None
    failed: bool = False


Action = Callable[[], Done | str | None]


@dataclass
class _Tab:
    changes: deque[Callable[[], object]] = field(default_factory=deque)
    clicks: deque[tuple[str, int, Action]] = field(default_factory=deque)
    rounds: Counter[str] = field(default_factory=Counter)  # how often each button has acted
    successes: Counter[str] = field(default_factory=Counter)
    done: Done | None = None
    told_at: object = None


_turns: WeakValueDictionary[tuple[str, str], threading.Lock] = WeakValueDictionary()
_turns_lock = threading.Lock()


def button(label: str, action: Action, *, key: str, submit: bool = False, **style: Any) -> None:
    """`key` names the target. It changes once the button has acted, so a click that was under way finds no button."""
    tab, draw = _tab(), st.form_submit_button if submit else st.button
    draw(label, key=_fresh(key), on_click=tab.clicks.append, args=[(key, tab.rounds[key], action)], **style)


def confirmed(label: str, question: str, answer: str, action: Action, *, key: str, **style: Any) -> None:
    """A button that asks first."""
    with st.popover(label, key=f"ask:{_fresh(key)}", **style):
        st.write(escape(question))
        button(answer, action, key=key, type="primary")


def _fresh(key: str) -> str:
    """A widget's key that lasts until the button with this key has acted."""
    return f"{key}:{_tab().rounds[key]}"


def emptied(name: str, *, by: str) -> str:
    """The key of a form's field, which is a new and empty one once the button with the key `by` has succeeded.

    Emptying the field itself would race with a second click, which carries its value or its lack.
    """
    return f"{by}:{name}:{_tab().successes[by]}"


def after_edits(action: Action) -> Callable[[], None]:
    """A callback for a link, which runs the action once whatever was typed before the click is kept."""
    tab = _tab()
    return lambda: tab.clicks.append(("link", tab.rounds["link"], action))


def later(action: Callable[[], object]) -> None:
    """From a widget's own callback."""
    _tab().changes.append(action)


def on_change(key: str, keep: Callable[[Any], object], shown: object = None) -> dict[str, Any]:
    """The arguments that make a widget hand its new value to an action, which must bear being repeated."""
    tab = _tab()

    def changed() -> None:
        nonlocal shown
        # Without its key, the tab has moved to another workspace, and the value is the old one's. A widget that
        # the server has dropped and a slow browser still has counts as changed, with the value that it was given.
        if st.session_state.get(key, shown) != shown:
            shown = st.session_state[key]
            tab.changes.append(partial(keep, shown))

    return {"key": key, "on_change": changed}


def bound(key: str, value: object, keep: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and hand over only what this user changes."""
    st.session_state[key] = value
    return on_change(key, keep, value)


def text(
    widget: Callable[..., Any],
    label: str,
    value: str,
    keep: Callable[[str], object],
    *,
    key: str,
    **style: Any,
) -> None:
    """A box for stored text. It is set only when that has changed, since the user may be typing."""
    changed = st.session_state.get(key) != value
    widget(label, **(bound(key, value, keep) if changed else on_change(key, keep, value)), **style)


def turn(browser: str, link_id: str) -> threading.Lock:
    """Held while this browser's actions run, so that a reloaded page or a download waits for them."""
    with _turns_lock:
        return _turns.setdefault((browser, link_id), threading.Lock())


def waiting() -> bool:
    """Whether this run began with a click or a change."""
    return bool(_tab().changes or _tab().clicks)


def perform(granted: access.Access) -> None:
    tab, browser, run = _tab(), access.browser(), get_script_run_ctx()
    lock = turn(browser, granted.id)

    def work() -> None:
        add_script_run_ctx(ctx=run)
        access.acting_for.set(browser)
        with lock:
            if any(drawn != tab.rounds[key] for key, drawn, _ in tab.clicks):
                # A page that still has a button which has acted also has the values from before it did.
                tab.changes.clear()
            while tab.changes or tab.clicks:
                if tab.changes:  # first, since a click may depend on them
                    _attempt(tab.changes.popleft())
                    continue
                key, drawn, action = tab.clicks.popleft()
                if drawn == tab.rounds[key]:
                    tab.rounds[key] += 1
                    tell(None)
                    tab.successes[key] += _attempt(action)

    place = st.empty()
    if waiting() or lock.locked():
        with place, st.spinner("Saving…", show_time=True), ThreadPoolExecutor(1) as worker:
            worker.submit(work).result()


def tell(done: Done | None) -> None:
    _tab().done, _tab().told_at = done, None


def show_news(view: object) -> None:
    """What the last action did, at the foot of the window, until the view changes."""
    tab = _tab()
    if tab.told_at not in (None, view):
        tell(None)
    if (done := tab.done) is None:
        return
    tab.told_at = view
    with st.bottom, st.container(horizontal=True, vertical_alignment="center"):
        say, icon = (st.warning, "info") if done.failed else (st.success, "check_circle")
        say(escape(done.news), icon=f":material/{icon}:")
        if done.undo:
            button("Undo", done.undo, key="undo", icon=":material/undo:")
        button("Close", lambda: None, key="close", type="tertiary")


def _attempt(action: Callable[[], object]) -> bool:
    try:
        done = action()
    except Exception as error:
        if (message := user_message(error)) is None:
            raise
        tell(Done(message, failed=True))
        return False
    if isinstance(done, Done | str):
        tell(Done(done) if isinstance(done, str) else done)
    return True


def _tab() -> _Tab:
    tab: _Tab = st.session_state.setdefault(access.ACTIONS, _Tab())
    return tab
