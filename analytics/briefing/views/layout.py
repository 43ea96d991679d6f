"""What stands on a briefing's pages, as plain text and pictures. The HTML and the PDF both set this."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import date
from heapq import nlargest
from itertools import groupby
from typing import Any

import pandas as pd

from analytics.analysis.context import Context
from analytics.analysis.recipes import Briefing
from analytics.briefing.run import Section, sections_of
from analytics.core import privacy, words
from analytics.core.units import Units
from analytics.render.colors import CATEGORIES
from analytics.render.finding import Finding
from analytics.render.legend import legend_html
from analytics.render.looks import COLORS, TOTAL_FILLS, Heading, Look
from analytics.render.svg_map import svg_map
from analytics.store.letterhead import agency_of, logo_of
from analytics.store.workspace import Workspace

Json = dict[str, Any]
MOST_COLUMNS = 17  # a wider table goes on in another, under the same first column
MAP, COMPACT_MAP, COMPACT_ROWS = (900, 500), (900, 340), 20
CHART_WIDTH, LONGEST_WORD, LONGEST_LINE = 640, 27, 80
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def layout(
    briefing: Briefing, workspace: Workspace, agency: str | None = None, logo: str | None = None
) -> Json:
    sections, units = _said_once(sections_of(briefing, workspace)), Context(workspace).units
    return {
        "title": briefing.title,
        "agency": agency_of(workspace) if agency is None else agency,
        "logo": logo or logo_of(workspace),
        "prepared": f"Prepared with Beatlens on {words.day(date.today())}.",
        "note": briefing.note,
        "handling": briefing.handling,
        "compact": briefing.compact,
        "paper": "us-letter" if units is Units.MILES else "a4",
        "colors": COLORS,
        "fills": TOTAL_FILLS,
        "sections": [_section(section, units, briefing.compact) for section in sections],
        "appendix": [] if briefing.compact else _appendix(briefing, sections),
    }


def _said_once(sections: list[Section]) -> list[Section]:
    """Each warning and note stands under the first finding that has it."""
    seen = {privacy.NOTE, ""}

    def new(texts: Sequence[str]) -> list[str]:
        fresh = [text for text in texts if text not in seen]
        seen.update(fresh)
        return fresh

    def shortened(finding: Finding) -> Finding:
        return replace(finding, warnings=new(finding.warnings), notes=new(finding.notes))

    return [replace(section, finding=shortened(section.finding)) for section in sections]


def _section(section: Section, units: Units, compact: bool) -> Json:
    finding, map = section.finding, None
    if (shown := finding.map) and shown.drawn():
        map = {
            "svg": _NOT_IN_XML.sub(" ", svg_map(shown, units, *COMPACT_MAP if compact else MAP)),
            "legend": [asdict(entry) for entry in shown.legend()],
            "credits": list(dict.fromkeys(base.credit for base in shown.bases() if base.credit)),
            "legend_html": legend_html(shown),
        }
    tables, remark = _tables(finding, compact)
    return {
        "title": section.title,
        "selection": "" if compact else finding.selection,
        "sentence": finding.sentence,
        "points": list(finding.points),
        "note": section.note,
        "warnings": list(finding.warnings),
        "figures": list(finding.figures),
        "map": map,
        "charts": [] if compact else [_svg(chart) for chart in finding.charts],
        "tables": tables,
        "small": " ".join(filter(None, [remark, finding.look.key, *(finding.notes if compact else ())])),
    }


def _tables(finding: Finding, compact: bool) -> tuple[list[Json], str]:
    """Its table in parts that fit a page's width, and a remark if the finding or a bulletin has too many rows."""
    if finding.table is None:
        return [], ""
    table = finding.long_table() if finding.long_table else finding.table
    every, table = max(len(table), finding.all_rows), table[: COMPACT_ROWS if compact else None]
    starts = range(1, max(table.shape[1], 2), MOST_COLUMNS - 1)
    parts = [table.iloc[:, [0, *range(table.shape[1])[at : at + MOST_COLUMNS - 1]]] for at in starts]
    remark = f"The first {len(table):,} of {every:,} rows." * (len(table) < every)
    return [_table(part, finding.look) for part in parts if len(table)], remark


def _table(table: pd.DataFrame, look: Look) -> Json:
    columns, texts = [look.columns.get(name, Heading("", str(name))) for name in table], look.texts(table)
    marks = zip(*(look.marks_of(table, name) for name in table), strict=True)
    cells = zip(texts.to_numpy().tolist(), marks, look.levels or [-1] * len(table), strict=True)

    def column(at: int) -> Json:
        own, header = texts.iloc[:, at], columns[at].header
        is_number = bool(columns[at].band) or table.dtypes.iloc[at].kind in "iuf"
        unbroken = set(own) if is_number else {word for text in own for word in text.split()}
        return {
            "header": header,
            "number": is_number,
            "edge": bool(at) and columns[at].band != columns[at - 1].band,
            # What sets its width.
            "words": [
                word[:LONGEST_WORD] for word in (*header.split(" "), *nlargest(5, sorted(unbroken), len))
            ],
            "longest": max(own, key=len)[:LONGEST_LINE],
        }

    bands = [(band, len(list(same))) for band, same in groupby(each.band for each in columns)]
    return {
        "bands": bands if look.columns else [],
        "columns": [*map(column, range(len(columns)))],
        "rows": [
            {"level": level, "cells": list(zip(texts, own, strict=True))} for texts, own, level in cells
        ],
    }


def _appendix(briefing: Briefing, sections: list[Section]) -> list[tuple[str, str]]:
    parts = [(each.title, " ".join(each.finding.notes)) for each in sections if each.finding.notes]
    datasets = list(dict.fromkeys(section.dataset for section in sections if section.dataset))
    parts += [("Source", f"{words.listed(datasets, len(datasets))}.")] * bool(datasets)
    if not briefing.detail:
        private = list(
            dict.fromkeys(each.analysis.title for each in briefing.entries if not each.analysis.public)
        )
        gone = f" So it lacks: {words.listed(private, len(private))}." * bool(private)
        parts.append(("Privacy", privacy.NOTE.replace("This link", "This briefing") + gone))
    return parts


def _svg(chart: Any) -> str:
    import vl_convert

    spec = chart.to_dict()
    spec["config"] = {
        "view": {"continuousWidth": CHART_WIDTH, "discreteWidth": CHART_WIDTH, "stroke": None},
        "range": {"category": list(CATEGORIES)},
    }
    return _NOT_IN_XML.sub(" ", vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))
