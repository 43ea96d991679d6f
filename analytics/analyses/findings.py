"""The register of findings, and the one place where a viewer's limits are applied to them."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, get_type_hints

from analytics.analyses.context import Context
from analytics.errors import InputError
from analytics.views.finding import Finding

Options = TypeVar("Options")


@dataclass(frozen=True)
class Analysis(Generic[Options]):
    """A titled function from a context and options to a finding. A briefing stores its key and options."""

    page: str
    title: str
    public: bool
    compute: Callable[[Context, Options], Finding]

    def __call__(self, context: Context, options: Options) -> Finding:
        if context.detail:
            return self.compute(context, options)
        if not self.public:
            raise InputError("This link leaves this part out, since it shows single incidents or addresses.")
        return self.compute(context, options).public()

    @property
    def key(self) -> str:
        return f"{self.compute.__module__.removeprefix(f'{__package__}.')}.{self.compute.__name__}"

    @property
    def options_type(self) -> Any:
        return get_type_hints(self.compute)["options"]


def finding(
    page: str, title: str, *, public: bool = False
) -> Callable[[Callable[[Context, Options], Finding]], Analysis[Options]]:
    """Declare `def name(context, options) -> Finding`, where `options` is a frozen dataclass of plain values.

    `public` promises that, when `context.detail` is off, its text, figures, charts and table hold no
    row, address, case number or small count. Map layers and downloads each carry their own such promise.
    """
    return lambda compute: Analysis(page, title, public, compute)


def analysis_named(key: str) -> Analysis[Any]:
    module, _, name = key.rpartition(".")
    found: Analysis[Any] = getattr(importlib.import_module(f"{__package__}.{module}"), name)
    return found
