"""`beatlens profile`."""

import typer

from analytics.cli.common import File, Json, ReadFlags, answer, flat_options

app = typer.Typer()


@app.command()
@flat_options
def profile(series: File, reading: ReadFlags, as_json: Json = False) -> None:
    """Say where to look first for the offender behind a series."""
    from analytics.analyses import profile as analysis

    *_, (lon, lat) = analysis.profile(reading.incidents(series).located()[["lon", "lat"]].to_numpy())
    answer({"best_guess": {"lon": lon, "lat": lat}}, f"Start at {lat:.5f}, {lon:.5f}.", as_json)
