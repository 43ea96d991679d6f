"""`beatlens forecast` and `beatlens backtest`."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

import typer

from analytics.cli.common import File, Json, ReadFlags, answer, flat_options

app = typer.Typer()


@app.command()
@flat_options
def forecast(
    file: File,
    reading: ReadFlags,
    out: Path = typer.Option(),  # noqa: B008
    start: datetime | None = None,
    days: int = 7,
    boxes: int = 40,
    method: Literal["count", "kde"] = "kde",
    as_json: Json = False,
) -> None:
    """Rank the boxes to patrol next."""
    from analytics.analyses import forecast as analysis
    from analytics.views.exports import write_layer

    incidents = reading.incidents(file)
    first = start.date() if start else analysis.next_day(incidents)
    spots, *_ = analysis.forecast(incidents, analysis.ForecastOptions(method, first, days, boxes), first)
    write_layer(out, analysis.box_layer(spots, method, first))
    answer(
        {"start": first, "boxes": len(spots.ranked)}, f"Wrote {len(spots.ranked)} boxes to {out}.", as_json
    )


@app.command()
@flat_options
def backtest(
    file: File,
    reading: ReadFlags,
    days: int = 7,
    boxes: int = 40,
    windows: int = 8,
    method: Literal["count", "kde"] = "kde",
    as_json: Json = False,
) -> None:
    """Score forecasts on what happened next."""
    from analytics.analyses import forecast as analysis

    incidents = reading.incidents(file)
    starts = [analysis.next_day(incidents) - timedelta(days * k) for k in range(windows, 0, -1)]
    scores = analysis.backtest(incidents, analysis.ForecastOptions(method, None, days, boxes), starts)
    answer(
        {"methods": {method: scores}}, f"Hit rate {scores['hit_rate']:.1%}, PAI {scores['pai']:.1f}", as_json
    )
