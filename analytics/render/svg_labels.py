"""Labels on paper. Each takes the first free place that suits it, or is left out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
import shapely

from analytics.core.arrays import Floats

_LETTER = 0.55  # a width, for a height of 1
_AROUND = [(0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, 1), (-1, -1), (1, 1)]


@dataclass
class Labels:
    """All is in pixels."""

    frame: Any
    taken: list[Any] = field(default_factory=list)
    written: list[str] = field(default_factory=list)

    def beside(
        self, text: str, at: Floats, size: float, color: str = "#111", bold: bool = True, gap: float = 4
    ) -> None:
        half = np.array([len(text) * size * _LETTER / 2 + 1, size / 2])
        middles = (at + (half + gap + further) * way for further in (0, size / 2) for way in _AROUND)
        places = ((shapely.box(*middle - half, *middle + half), middle, 0.0) for middle in middles)
        self._write(text, places, f'font-size="{size}" fill="{color}"' + ' font-weight="bold"' * bold)

    def along(self, text: str, line: Any, size: float) -> bool:
        return self._write(
            text, _stretches(line, len(text) * size * _LETTER, size), f'font-size="{size}" fill="#23272e"'
        )

    def _write(self, text: str, places: Iterator[tuple[Any, Floats, float]], style: str) -> bool:
        for room, (x, y), angle in places:
            if self.frame.contains(room) and not shapely.intersects(room, self.taken).any():
                self.taken.append(room)
                turned = f"translate({x:.1f} {y:.1f}) rotate({angle:.0f})"
                self.written.append(f'<text transform="{turned}" dy=".35em" {style}>{escape(text)}</text>')
                return True
        return False

    def __str__(self) -> str:
        halo = 'text-anchor="middle" stroke="#fff" stroke-width="3" paint-order="stroke"'
        return f"<g {halo}>{''.join(self.written)}</g>"


def _stretches(line: Any, length: float, size: float) -> Iterator[tuple[Any, Floats, float]]:
    """Those that are straight and nearly as long as a name, from the middle of the longest part outwards."""
    for part in sorted(shapely.get_parts(line), key=lambda part: -part.length)[:3]:
        span = min(length, part.length)
        starts = (part.length - span) * np.array(
            [0.5, 0.35, 0.65, 0.2, 0.8, 0.08, 0.92, 0.02, 0.98] * (span > 0.6 * length)
        )
        ends = (
            shapely.get_coordinates(shapely.line_interpolate_point(part, starts + step)) for step in (0, span)
        )
        for one, other in zip(*ends, strict=True):
            if (chord := np.hypot(*(other - one))) > 0.96 * span:
                middle, way = (one + other) / 2, (other - one) / chord * (1 if other[0] >= one[0] else -1)
                text = shapely.LineString([middle - way * length / 2, middle + way * length / 2])
                yield (
                    text.buffer(size * 0.6, cap_style="flat"),
                    middle,
                    float(np.degrees(np.arctan2(*way[::-1]))),
                )
