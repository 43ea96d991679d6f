"""What reading a NIBRS zip or a plain table gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from analytics.core.sql import Source

# Incidents are counted in this many random parts, from which halves are put together for resampling.
FOLDS = 8


@dataclass(frozen=True, eq=False)
class NibrsFile:
    """One state-year or one plain table, in the shape of the `Item` that stores it.

    Every file has the table `agencies`. A zip has the FBI's segments, their `codes` and, if it can tell, the incidents
    that are `cleared` and their stolen `vehicles`. A plain table has `counts`.
    `meta` has `layout`, `notes`, `lacks` (code lists), `offenses` (code to name) and `synthetic`;
    a plain table's also has `columns`, the family and label of each attribute.
    """

    name: str
    files: Mapping[str, Source]
    meta: Mapping[str, Any]
