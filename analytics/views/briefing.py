"""Findings as one HTML file that opens offline and prints cleanly."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd

from analytics.units import Units
from analytics.views.colors import CATEGORIES
from analytics.views.finding import Finding
from analytics.views.legend import legend_html
from analytics.views.svg_map import svg_map

MOST_ROWS, MOST_COLUMNS = 40, 14  # a wider table would shrink every page to fit it
CHART_WIDTH = 640


@dataclass(frozen=True)
class Section:
    title: str
    finding: Finding
    source: str  # the data, period and settings behind it
    note: str  # the analyst's own


def briefing_html(title: str, subtitle: str, note: str, sections: Sequence[Section], units: Units) -> str:
    template = files(__package__).joinpath("briefing.html").read_text(encoding="utf-8")
    page: jinja2.Template = jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return page.render(
        title=title,
        subtitle=subtitle,
        note=note,
        sections=sections,
        printable=lambda table: table.iloc[:MOST_ROWS, :MOST_COLUMNS],
        svg_map=lambda map: svg_map(map, units),
        legend=legend_html,
        chart_image=_chart_image,
        cell=_cell,
    )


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
