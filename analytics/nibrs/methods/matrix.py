"""The jurisdiction × attribute matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analytics.core.arrays import Floats
from analytics.errors import InputError
from analytics.nibrs.methods.attributes import ALL, Attribute, slug


@dataclass(frozen=True, eq=False)
class Matrix:
    """Counts of the chosen offenses' incidents. A count that a file cannot give is NaN, never zero.

    `agencies` is indexed by ORI, in order. It has name, kind, state, county, population (the latest), months,
    years, covered, incidents (of any offense), total (of the chosen offenses), victims, and person_years, which is
    NaN where no rate can be had.
    """

    agencies: pd.DataFrame
    attributes: Mapping[str, Attribute]
    folds: Floats  # agency × attribute × random part of the incidents
    fold_totals: Floats  # agency × part
    subject: str  # what is counted, such as "assaults"

    @cached_property
    def counts(self) -> pd.DataFrame:
        return pd.DataFrame(self.folds.sum(axis=2), self.agencies.index, list(self.attributes))

    @property
    def has_counts(self) -> bool:
        return not np.isnan(self.folds).all()

    def parts(self, oris: pd.Index, keys: Sequence[str]) -> tuple[Floats, Floats]:
        """`folds` and `fold_totals` for these agencies and attributes."""
        rows, columns = self.agencies.index.get_indexer(oris), self.counts.columns.get_indexer(keys)
        return self.folds[np.ix_(rows, columns)], self.fold_totals[rows]

    def labels(self, keys: Sequence[str]) -> list[str]:
        return [self.attributes[key].label for key in keys]

    def counted(self, key: str) -> str:
        """What a column counts, for the middle of a sentence."""
        return self.subject if key == ALL else f"{self.subject} marked “{self.attributes[key].label}”"

    def key_of(self, name: str) -> str:
        """The attribute that a user means by its key or label, in any case."""
        wanted = slug(name).replace("_", "")
        for ending in ("", "s"):
            for key in self.attributes:
                if wanted + ending == key.replace("_", "") or wanted == key.replace("_", "") + ending:
                    return key
        raise InputError(f"There is no column '{name}'. Choose one of: {', '.join(self.attributes)}.")
