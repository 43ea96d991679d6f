"""Several models on the same windows."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from analytics.core import words
from analytics.core.arrays import Floats
from analytics.core.calendar import day_of
from analytics.core.units import Units
from analytics.forecast.methods.backtest import Score, Window
from analytics.forecast.options import MODELS
from analytics.forecast.run.hot_spots import Backtest
from analytics.forecast.views.boxes import COUNT_MAP, area_share, doubt, span
from analytics.render.charts import noon, rivals
from analytics.render.colors import CATEGORIES

GRID = "Count map (the yardstick)"
CURVE_POINTS = 40
_COLORS = dict(zip(MODELS.values(), CATEGORIES, strict=False))
_CAUGHT = "Hit rate (%)"

Windows = Mapping[str, Sequence[Window]]


def verdict(result: Backtest, days: int) -> str:
    names, best = [MODELS[method] for method in result.best], result.scores[result.best[0]]
    lead = f"{names[0]}{' did best: it' if len(result.scores) > 1 else ''}"
    if len(names) > 1:
        lead = f"It is a tie: the gaps between {words.listed(names, len(MODELS))} could be chance. {names[0]}"
    return (
        f"{lead} caught {words.percent(best.hit_rate)} of {best.incidents:,.0f} incidents on {area_share(best)} "
        f"of the area, in {words.counted(best.windows, 'window')} of {words.counted(days, 'day')}; the count map "
        f"caught {words.percent(best.grid_hit_rate)}.{doubt(best)}"
    )


def score_table(scores: Mapping[str, Score]) -> pd.DataFrame:
    def row(name: str, hit_rate: float, pai: float, pei: float) -> dict[str, Any]:
        return {
            "Model": name,
            "Hit rate (%)": round(100 * hit_rate, 1),
            "PAI": round(pai, 1),
            "PEI*": round(pei, 2),
        }

    def lead(score: Score) -> str:
        interval = (
            " ({:+.1f} to {:+.1f})".format(*100 * np.array(score.gain_interval))
            if score.gain_interval
            else ""
        )
        return f"{100 * (score.hit_rate - score.grid_hit_rate):+.1f}{interval}"

    rows = [
        row(MODELS[method], score.hit_rate, score.pai, score.pei)
        | {
            "95% interval": span(score.hit_rate_interval) if score.hit_rate_interval else "",
            "Lead over the count map (points)": lead(score),
        }
        for method, score in sorted(scores.items(), key=lambda item: -item[1].hit_rate)
    ]
    full = max(scores.values(), key=lambda score: score.coverage)
    rows.append(row(GRID, full.grid_hit_rate, full.grid_hit_rate / full.coverage, full.grid_pei))
    return pd.DataFrame(rows).fillna("")


def coverage_chart(windows: Windows) -> Any:
    """The hit rate of the first boxes, against their share of the area."""
    some = next(iter(windows.values()))
    boxes, incidents = len(some[0].grid_hits), sum(window.incidents for window in some)
    counts = np.unique(np.linspace(0, boxes, CURVE_POINTS).round().astype(int))
    area = 100 * counts * np.mean([window.box_share for window in some])
    curves = []
    for name, hits in _hits(windows).items():
        caught = np.sum([np.pad(each, (1, boxes - len(each))) for each in hits], axis=0).cumsum()
        curves.append(
            pd.DataFrame({"Method": name, "x": area.round(4), "y": 100 * caught[counts] / incidents})
        )
    x = alt.X("x:Q", title="Share of the area (%)")
    return rivals(pd.concat(curves), _COLORS, x, _CAUGHT, "Hit rate against area")


def window_chart(windows: Windows) -> Any:
    some = next(iter(windows.values()))
    rows = pd.DataFrame(
        {"Method": name, "x": noon(day_of(window.start)), "y": 100 * each.sum() / window.incidents}
        for name, hits in _hits(windows).items()
        for window, each in zip(some, hits, strict=True)
        if window.incidents
    )
    x = alt.X("x:T", title="Start of the window")
    return rivals(rows, _COLORS, x, _CAUGHT, "Window by window", point=True)


def method_notes(windows: Windows, days: int, units: Units) -> list[str]:
    some = next(iter(windows.values()))
    period = words.days(day_of(some[0].start), day_of(some[-1].start) + timedelta(days - 1))
    return [
        f"Each model placed {words.counted(len(some[0].grid_hits), 'box', 'boxes')} of "
        f"{units.distance(some[0].boxes.side_m)} in the same way, for {period}, from earlier incidents only.",
        f"{COUNT_MAP} “{MODELS['count']}” ranks by the same counts, with its boxes placed freely."
        if "count" in windows
        else COUNT_MAP,
        "PAI is the hit rate over the share of the area: 1 is no better than chance. PEI* is the hits over the "
        "most that as many boxes could have had with hindsight.",
    ]


def _hits(windows: Windows) -> dict[str, list[Floats]]:
    """Per line, window and box."""
    own = {MODELS[method]: [window.hits for window in tested] for method, tested in windows.items()}
    return own | {GRID: [window.grid_hits for window in next(iter(windows.values()))]}
