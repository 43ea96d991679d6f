"""How a table of comparisons is set out, the same on a page, on paper and in Excel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from analytics.core import words

CHANGE, PERCENT = "change", "percent"
RISE, FALL, FAINT = "rise", "fall", "faint"
# Ink and fill. A mark has an arrow too, for readers who cannot tell the colors apart.
COLORS = {RISE: ("#a32a06", "#fbe3d9"), FALL: ("#08519c", "#dcebf7"), FAINT: ("#858c97", "")}
ARROWS = {RISE: "▲ ", FALL: "▼ "}
TOTAL_FILLS = ("#dfe3e9", "#f0f2f5")  # by level


@dataclass(frozen=True)
class Heading:
    band: str  # the heading over it and its neighbors
    header: str  # its own, under that
    form: str = ""  # none for a count
    alone: str = ""  # its header on a screen, which has no bands, if it needs another


@dataclass(frozen=True)
class Look:
    columns: Mapping[str, Heading] = field(default_factory=dict)  # those of figures, by name
    marks: pd.DataFrame = field(default_factory=pd.DataFrame)  # of some columns, for each row
    levels: Sequence[int] = ()  # for each row: 0 for a total, 1 for a subtotal, 2 for the rest
    key: str = ""  # what the marks mean

    def of_rows(self, rows: np.ndarray) -> Self:
        return replace(self, marks=self.marks.iloc[rows], levels=[self.levels[at] for at in rows])

    def form(self, name: str) -> str:
        return self.columns[name].form if name in self.columns else ""

    def marks_of(self, table: pd.DataFrame, name: str) -> list[str]:
        return list(self.marks[name]) if name in self.marks else [""] * len(table)

    def texts(self, table: pd.DataFrame) -> pd.DataFrame:
        """Every cell as it is read."""
        columns = [
            [
                _text(value, self.form(name), mark)
                for value, mark in zip(values, self.marks_of(table, name), strict=True)
            ]
            for name, values in table.items()
        ]
        return pd.DataFrame(zip(*columns, strict=True), columns=table.columns, dtype="str")


def _text(value: Any, form: str, mark: str) -> str:
    if pd.isna(value):
        return ""
    if form == CHANGE:
        return ARROWS.get(mark, "") + words.signed(value)
    if form == PERCENT:
        return f"{words.signed(value + np.copysign(1e-9, value))}%"  # halves round as in Excel
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    return f"{round(value, 5):,.10g}" if pd.api.types.is_number(value) else str(value)
