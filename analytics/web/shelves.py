"""This visitor's briefings or operations: the workspace's if they can edit it, and otherwise some on their desk."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic

import streamlit as st

from analytics.store.items import NOUNS
from analytics.store.shelf import Change, Shelf, T
from analytics.web import controls, desk, trash
from analytics.web.desk import Desk


@dataclass(frozen=True)
class Mine(Generic[T]):
    """`key` is the setting that names the open one. A viewer's shelf starts as `for_viewers`."""

    shelf: Shelf[T]
    key: str
    for_viewers: Mapping[str, T] | None = None
    desk: Desk = field(default_factory=desk.mine)

    def named(self) -> Mapping[str, T]:
        granted = self.desk.granted
        if (held := self.desk.held(self.shelf.kind)) is not None:
            return dict(held)
        if granted.is_viewer and self.for_viewers is not None:
            return self.for_viewers
        return self.shelf.named(granted.workspace)

    def open_name(self) -> str:
        return controls.chosen_among(list(self.named()), key=self.key)

    def change(self, name: str, new: Callable[[T], T]) -> None:
        self._update(self.shelf.changing(name, new))

    def add(self, name: str, value: T) -> None:
        """And open it."""
        self._update(self.shelf.adding(name, value))
        controls.put(self.key, [" ".join(name.split())])

    def delete_button(self, name: str) -> None:
        granted, label = self.desk.granted, f"Delete this {NOUNS[self.shelf.kind]}"
        if item := granted.workspace.item(self.shelf.kind, name):
            trash.delete_button(item, label)

    def remark(self) -> None:
        if not self.desk.granted.can_edit:
            st.caption(
                f"What you change here is for this browser only, and lasts up to {desk.HELD_DAYS} days."
            )

    def _update(self, change: Change[T]) -> None:
        if self.desk.granted.can_edit:
            self.shelf.update(self.desk.granted.workspace, change)
        else:
            self.desk.hold(self.shelf.kind, {**self.named(), **change(self.named())})
