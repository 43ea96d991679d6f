"""The register of findings."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar, get_type_hints

from analytics import privacy
from analytics.analyses.context import Context
from analytics.errors import Withheld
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
        if not (context.detail or self.public):
            raise Withheld
        result = self.compute(context, options)
        return result if context.detail else replace(result, notes=[*result.notes, privacy.NOTE])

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

    A `public` one is offered to default viewers too, and can know only what `gate` hands it.
    """
    return lambda compute: Analysis(page, title, public, compute)


def analysis_named(key: str) -> Analysis[Any]:
    module, _, name = key.rpartition(".")
    found: Analysis[Any] = getattr(importlib.import_module(f"{__package__}.{module}"), name)
    return found


def all_analyses() -> list[Analysis[Any]]:
    package = importlib.import_module(str(__package__))
    names = [module.name for module in pkgutil.walk_packages(package.__path__, f"{__package__}.")]
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, Analysis)))
