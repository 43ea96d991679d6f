"""A map's legend as HTML, the same on a page and in a briefing."""

from html import escape

from analytics.render.maps import Map

_SWATCH = {
    "dot": "width:9px;height:9px;border-radius:50%;background:{0}",
    "line": "width:18px;height:3px;background:{0}",
    "dashes": "width:18px;border-top:2px dashed {0}",
    "outline": "width:12px;height:12px;border:2px solid {0};box-sizing:border-box",
    "patch": "width:18px;height:12px;background:{0}",
}
_ROW = "display:flex;flex-wrap:wrap;align-items:center;gap:2px {0}px"


def legend_html(map: Map, tiles_credit: str = "") -> str:
    groups = []
    for entry in map.legend():
        swatches = "".join(
            f'<span style="white-space:nowrap"><span style="display:inline-block;vertical-align:middle;'
            f'{_SWATCH[entry.shape].format(color)}"></span> {escape(label)}</span>'
            for color, label in entry.swatches
        )
        title = f"<b>{escape(entry.title)}</b>" if entry.title else ""
        groups.append(f'<span style="{_ROW.format(8)}">{title}{swatches}</span>')
    credits = dict.fromkeys(filter(None, [tiles_credit, *(base.credit for base in map.bases())]))
    groups += [f'<span style="opacity:.8">{_linked(credit)}</span>' for credit in credits]
    return f'<div class="legend" style="{_ROW.format(20)};font-size:0.85rem">{"".join(groups)}</div>'


def _linked(credit: str) -> str:
    link = (
        '<a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noreferrer">OpenStreetMap</a>'
    )
    return escape(credit).replace("OpenStreetMap", link)
