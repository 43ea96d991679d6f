"""Named settings of one kind, such as briefings or operations, which are changed a part at a time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from analytics.core.words import natural
from analytics.errors import InputError
from analytics.store.items import NOUNS, Item
from analytics.store.workspace import Workspace, valid_name

T = TypeVar("T")
Change = Callable[[Mapping[str, T]], Mapping[str, T]]  # from all of them to those that are new or changed


@dataclass(frozen=True)
class Shelf(Generic[T]):
    """`usual` gives what a workspace has while it has stored none."""

    kind: str
    model: type[T]
    usual: Callable[[Workspace], dict[str, T]] = lambda _: {}

    @cached_property
    def _json(self) -> TypeAdapter[T]:
        return TypeAdapter(self.model)

    def load(self, item: Item) -> T:
        return self._json.validate_python(item.meta)

    def named(self, workspace: Workspace) -> dict[str, T]:
        items = sorted(workspace.items(self.kind), key=lambda item: natural(item.name))
        return {item.name: self.load(item) for item in items} or self.usual(workspace)

    def update(self, workspace: Workspace, change: Change[T]) -> None:
        """Store what `change` makes of them as they are now, so that two editors keep each other's changes."""
        with workspace.writing():
            before = self.named(workspace)
            usual = {} if workspace.items(self.kind) else before
            for name, value in {**usual, **change(before)}.items():
                workspace.save(self.kind, name, meta=self._json.dump_python(value, mode="json"), amend=True)

    def adding(self, name: str, value: T) -> Change[T]:
        def change(named: Mapping[str, T]) -> dict[str, T]:
            if valid_name(name).casefold() in map(str.casefold, named):
                raise InputError(
                    f"Another {NOUNS[self.kind]} is named “{valid_name(name)}”. Type another name."
                )
            return {valid_name(name): value}

        return change

    def changing(self, name: str, new: Callable[[T], T]) -> Change[T]:
        def change(named: Mapping[str, T]) -> dict[str, T]:
            if name not in named:
                raise InputError(
                    f"The {NOUNS[self.kind]} “{name}” was deleted meanwhile, so nothing was changed."
                )
            return {name: new(named[name])}

        return change
