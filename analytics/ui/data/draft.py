"""A file that is uploaded but not yet stored. It lives in the tab's state, so that reruns do not read it again."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st

from analytics.analyses.backdrop import backdrop
from analytics.analyses.context import Context
from analytics.errors import InputError
from analytics.reading import ReadOptions, Upload
from analytics.ui import uploads
from analytics.ui.text import plain
from analytics.views.maps import Layer

T = TypeVar("T")

_DRAFT, _NEWS = "data draft", "data news"


@dataclass
class Draft:
    upload: Upload
    answers: ReadOptions = field(default_factory=ReadOptions)
    asked: dict[str, str] = field(default_factory=dict)  # an option, and the question that it answers
    destination: str | None = None  # a dataset's name, "" for a new one, or None until the user chooses
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    results: dict[Hashable, tuple[object, Any]] = field(default_factory=dict)

    def key(self, name: str) -> str:
        """A widget's key, so that no answer carries over to the next file."""
        return f"draft:{self.id}:{name}"

    def answer(self, **answers: Any) -> None:
        self.answers = replace(self.answers, **answers)

    def once(self, step: Hashable, inputs: object, compute: Callable[[], T]) -> T:
        """A step's result or error, worked out again only when its inputs have changed."""
        if step not in self.results or self.results[step][0] != inputs:
            self.results.pop(step, None)
            try:
                with st.spinner("Reading the file…", show_time=True):
                    self.results[step] = inputs, compute()
            except InputError as error:
                self.results[step] = inputs, error
        result: T = self.results[step][1]
        if isinstance(result, InputError):
            raise result
        return result

    def bound(self, name: str, value: object, keep: Callable[[Any], object]) -> dict[str, Any]:
        """The arguments that make a widget show `value`, and hand a change to `keep`."""
        key = self.key(name)
        st.session_state[key] = value
        return {"key": key, "on_change": lambda: keep(st.session_state[key])}


def upload_box(label: str, key: str, help: str) -> Draft | None:
    """An upload box, and the draft of the file in it."""
    chosen = uploads.files(label, key=key, help=help)
    if not chosen:
        discard()
    elif _DRAFT not in st.session_state or st.session_state[_DRAFT].upload != chosen[0]:
        st.session_state[_DRAFT] = Draft(chosen[0])
    draft: Draft | None = st.session_state.get(_DRAFT)
    return draft


def own_backdrop(context: Context) -> list[Layer]:
    """What the workspace has already, to lay a new file over. The sample city is no part of a user's map."""
    return [] if context.workspace.read_only else backdrop(context)


def discard() -> None:
    st.session_state.pop(_DRAFT, None)


def finish(news: str) -> None:
    """Start the page again after a change, and say there what was done."""
    discard()
    st.session_state[_NEWS] = news
    st.rerun()


def show_news() -> None:
    if news := st.session_state.pop(_NEWS, None):
        st.success(plain(news), icon=":material/check_circle:")
