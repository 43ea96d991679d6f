"""The one way from stored rows to a default viewer.

Such a viewer's `Context` opens no rows, so a finding or a page cannot leak what it was never handed. It calls a
`@gated` function instead. Those live in the modules named `gated`, and pass what they return through the `Gate`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec, TypeVar

from analytics.analysis.context import Context
from analytics.core.privacy import CLOSED, OPEN, Gate
from analytics.core.schema import AREA
from analytics.errors import InputError, StorageError, Withheld
from analytics.store.incidents import Incidents, is_category

P = ParamSpec("P")
R = TypeVar("R")


class _Unsealed(Context):
    def __post_init__(self) -> None:
        object.__setattr__(self, "workspace", replace(self.workspace, sealed=False))

    @cached_property
    def incidents(self) -> Incidents:
        incidents = super().incidents
        CLOSED.require(incidents.summary().incidents)
        untold = [key for key in incidents.filter.columns if not is_category(incidents, key)]
        if not is_category(incidents, incidents.filter.geography or AREA):
            raise Withheld
        return replace(incidents, wording=replace(incidents.wording, untold=untold))


def gated(compute: Callable[Concatenate[Context, Gate, P], R]) -> Callable[Concatenate[Context, P], R]:
    """Declare `def name(context, gate, ...)`, which may read rows. Callers leave out `gate`."""

    @wraps(compute)
    def through(context: Context, /, *args: P.args, **named: P.kwargs) -> R:
        if context.detail:
            return compute(context, OPEN, *args, **named)
        try:
            return compute(_Unsealed(context.workspace, context.filter, detail=False), CLOSED, *args, **named)
        except (Withheld, StorageError):
            raise
        except InputError:  # its message may quote rows or counts
            raise Withheld(
                "This cannot be shown from this link's data and settings. Whoever sent you the link can see why."
            ) from None

    return through
