"""The counts that the Incidents page's table is handed."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analytics.analysis.context import Context
from analytics.analysis.gate import gated
from analytics.core.privacy import Gate
from analytics.errors import Withheld
from analytics.incidents.run import Tally, tally
from analytics.store.incidents import is_category


@gated
def counts(context: Context, gate: Gate, by: str, across: str | None) -> Tally:
    """Through a closed gate, a value whose total is withheld is not even named."""
    incidents = context.incidents
    incidents.require_any()
    if gate.closed and not all(is_category(incidents, key) for key in filter(None, [by, across])):
        raise Withheld(
            "This link leaves these counts out, since their column can name a person, a case or a place."
        )
    found = tally(incidents, by, across)
    if not gate.closed:
        return found
    down = pd.Series(gate.counts(found.down, 0), found.down.index)
    if found.cells is None or found.along is None:
        return replace(found, down=down.dropna())
    along = pd.Series(gate.counts(found.along, 0), found.along.index)
    cells = gate.counts(found.cells, np.arange(len(down))[:, None], np.arange(len(along)))
    shown = pd.DataFrame(cells, down.index, along.index).loc[down.notna(), along.notna()]
    return replace(found, down=down.dropna(), along=along.dropna(), cells=shown)
