"""The register of findings."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar, get_type_hints

from analytics.analysis.context import Context
from analytics.analysis.gated import caveats, selection
from analytics.core import privacy
from analytics.core.options import Options
from analytics.errors import Withheld
from analytics.render.finding import Finding

Model = TypeVar("Model", bound=Options)

# The features that have findings. Each is also a page that a viewing link can cover.
FEATURES = (
    "overview",
    "incidents",
    "patterns",
    "places",
    "forecast",
    "operations",
    "profile",
    "nibrs",
    "travel",
)
# Those whose findings are, as a rule, of the incidents that pass the filter.
FILTERED = FEATURES[:5]


@dataclass(frozen=True)
class Analysis(Generic[Model]):
    """A titled function from a context and options to a finding. A briefing stores its id and options."""

    id: str
    title: str
    public: bool
    filtered: bool
    compute: Callable[[Context, Model], Finding]

    def __call__(self, context: Context, options: Model) -> Finding:
        if not (context.detail or self.public):
            raise Withheld
        result = self.compute(context, options)
        if self.filtered or result.selection:
            said = result.selection or selection(context)
            downloads = [download.of(said) for download in result.downloads]
            result = replace(
                result, selection=said, warnings=[*caveats(context), *result.warnings], downloads=downloads
            )
        return result if context.detail else replace(result, notes=[*result.notes, privacy.NOTE])

    @property
    def feature(self) -> str:
        return self.id.partition(".")[0]

    @property
    def model(self) -> type[Model]:
        model: type[Model] = get_type_hints(self.compute)["options"]
        return model


DECLARED: dict[str, Analysis[Any]] = {}


def finding(
    id: str, title: str, *, public: bool = False, filtered: bool = True
) -> Callable[[Callable[[Context, Model], Finding]], Analysis[Model]]:
    """Declare `def name(context, options) -> Finding`. The id is `feature.name`, and never changes.

    A `public` one is offered to default viewers too, and can know only what `gate` hands it.
    """

    def declare(compute: Callable[[Context, Model], Finding]) -> Analysis[Model]:
        DECLARED[id] = Analysis(id, title, public, filtered and id.partition(".")[0] in FILTERED, compute)
        return DECLARED[id]

    return declare


def analysis_named(id: str) -> Analysis[Any]:
    importlib.import_module(f"analytics.{id.partition('.')[0]}.findings")
    return DECLARED[id]
