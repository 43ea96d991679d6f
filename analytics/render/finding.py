"""One answer, as a page shows it and a briefing prints it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from analytics.core.filter import Filter
from analytics.render.exports import Download
from analytics.render.looks import Look
from analytics.render.maps import Map


@dataclass(frozen=True)
class Behind:
    """The filters that give the incidents behind a finding's counts. None is for what is no count."""

    whole: Filter | None = None  # of the sentence, where that is not the page's own filter
    figures: Sequence[Filter] = ()
    cell: Callable[[int, str], Filter | None] | None = None  # by the table's row and column
    feature: Callable[[int, int], Filter] | None = None  # by the map's layer, and the position in it
    mark: Callable[[int], Filter] | None = None  # by `position`, in a first chart that is `charts.clickable`

    @classmethod
    def of_places(cls, place: Callable[[int], Filter], count: str) -> Self:
        """For a `pinned` finding: a place's incidents, from the map or from its cell in the column `count`."""
        return cls(
            cell=lambda row, column: place(row) if column == count else None,
            feature=lambda _layer, at: place(at),
        )


@dataclass(frozen=True)
class Finding:
    """All text is plain, never Markdown or HTML. The parts are shown in this order."""

    sentence: str  # the finding, in a sentence or two
    warnings: Sequence[str] = ()  # what the reader must know before acting
    figures: Sequence[tuple[str, str]] = ()  # headline numbers: label and value
    map: Map | None = None
    charts: Sequence[Any] = ()  # Altair charts
    table: pd.DataFrame | None = None  # ready to read: plain headers, rounded numbers
    notes: Sequence[str] = ()  # small print: the settings chosen, the method, what was left out
    downloads: Sequence[Download] = ()
    selection: str = ""  # the filter in words, if the finding is of the incidents that pass it
    behind: Behind = Behind()
    pinned: bool = False  # each of the table's rows is the feature in that position of the map's top layer
    points: Sequence[str] = ()  # a list that follows the sentence
    all_rows: int = 0  # of a table that has only its first
    long_table: Callable[[], pd.DataFrame] | None = None  # more of those, for paper
    internals: Sequence[str] = ()  # what a model chose, which a page has after the notes, and paper lacks
    title: str = ""  # where the analysis's own would not tell two findings apart
    look: Look = field(default_factory=Look)  # of the table
