"""A briefing's findings, computed afresh, as one HTML file that opens offline and prints cleanly."""

import base64
from dataclasses import dataclass
from datetime import date
from typing import Any

import pandas as pd

from analytics.analysis.context import Context
from analytics.analysis.recipes import Briefing, Entry, agency_of
from analytics.briefing.options import BriefingOptions
from analytics.core import words
from analytics.errors import InputError
from analytics.render.colors import CATEGORIES
from analytics.render.finding import Finding
from analytics.render.legend import legend_html
from analytics.render.svg_map import HEIGHT, WIDTH, svg_map
from analytics.render.templates import filled
from analytics.store.workspace import Workspace

MOST_ROWS, MOST_COLUMNS = 40, 14  # a wider table would shrink every page to fit it
COMPACT_ROWS, COMPACT_MAP = 20, (900, 340)
CHART_WIDTH = 640


@dataclass(frozen=True)
class Section:
    title: str
    finding: Finding
    source: str  # the data, period and settings behind it
    note: str  # the analyst's own


def briefing_html(briefing: Briefing, workspace: Workspace, options: BriefingOptions) -> str:
    units, size = Context(workspace).units, COMPACT_MAP if briefing.compact else (WIDTH, HEIGHT)
    return filled(
        __package__,
        "briefing.html",
        briefing=briefing,
        subtitle=f"{agency_of(workspace)}. Prepared with Beatlens on {words.day(date.today())}.",
        sections=[section_of(entry, workspace, options.detail) for entry in briefing.entries],
        printable=lambda table: table.iloc[: COMPACT_ROWS if briefing.compact else MOST_ROWS, :MOST_COLUMNS],
        svg_map=lambda map: svg_map(map, units, *size),
        legend=legend_html,
        chart_image=_chart_image,
        cell=_cell,
    )


def section_of(entry: Entry, workspace: Workspace, detail: bool) -> Section:
    """One that can no longer be computed says why, in its place."""
    analysis = entry.analysis
    try:
        finding = analysis(Context(workspace, entry.filter, detail), analysis.model.of(entry.options))
    except InputError as error:
        finding = Finding("Left out.", warnings=[str(error)])
    return Section(analysis.title, finding, entry.source(workspace, detail), entry.note)


def _chart_image(chart: Any) -> str:
    """An image rather than inline SVG, so that two charts' ids cannot collide."""
    import vl_convert

    spec = chart.to_dict()
    spec["config"] = {
        "view": {"continuousWidth": CHART_WIDTH, "discreteWidth": CHART_WIDTH, "stroke": None},
        "range": {"category": list(CATEGORIES)},
    }
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    return f"{round(value, 5):,.10g}" if pd.api.types.is_number(value) else str(value)
