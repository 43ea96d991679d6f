"""Alerts and candidates as tables and layers."""

from collections.abc import Sequence

import geopandas as gpd
import pandas as pd

from analytics.core import schema
from analytics.core.units import Units
from analytics.patterns.run.alerts import Alert, Scanned
from analytics.patterns.run.linking import Candidates
from analytics.patterns.run.replay import Replay
from analytics.patterns.views import sentences
from analytics.render.listing import incident_table
from analytics.spatial.gazetteer import Gazetteer
from analytics.spatial.shapes import circle

MOST_DETAILS = 3
_COLUMNS = [
    "number", "status", "offense", "place", "lon", "lat", "radius_m", "first", "last", "observed", "events", "expected",
    "p", "doubt", "cases", "sentence",
]  # fmt: skip


def alert_layer(alerts: Sequence[Alert], gazetteer: Gazetteer) -> gpd.GeoDataFrame:
    """For programs and files."""
    rows = [
        vars(each)
        | {
            "place": sentences.place_of(each, gazetteer),
            "radius_m": each.radius_m,
            "first": each.span[0],
            "last": each.span[1],
            "observed": len(each.rows),
            "doubt": each.doubt,
            "cases": ", ".join(each.rows["id"].dropna()),
            "sentence": sentences.alert_sentence(each, gazetteer),
        }
        for each in alerts
    ]
    shapes = [circle(each.lon, each.lat, each.radius_m) for each in alerts]
    return gpd.GeoDataFrame(pd.DataFrame(rows, columns=_COLUMNS), geometry=shapes, crs=4326)


def alert_table(alerts: Sequence[Alert], found: Scanned, gazetteer: Gazetteer) -> pd.DataFrame:
    rows = [
        {
            "Alert": each.number,
            "Status": sentences.status(each) or None,
            "Offense": each.offense or None,
            "Place": sentences.place_of(each, gazetteer),
            "Within": gazetteer.units.distance(each.radius_m),
            "Days": each.cluster.days,
            "Incidents": len(each.rows),
            "Usual": round(each.expected, 2),
            "By chance": sentences.odds(each.p, found.options.shuffles),
        }
        for each in alerts
    ]
    return pd.DataFrame(rows).dropna(axis=1, how="all")


def case_table(rows: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """Rows of `series.filed`, with the first few of those columns that are filled."""
    own = pd.DataFrame({schema.label(name): rows[f"k{at}"] for at, name in enumerate(columns)}, rows.index)
    table = incident_table(rows)
    details = (
        own.dropna(axis=1, how="all").drop(columns=table.columns, errors="ignore").iloc[:, :MOST_DETAILS]
    )
    return table.join(details)


def candidate_table(found: Candidates, units: Units) -> pd.DataFrame:
    rows = found.rows
    table = incident_table(rows).drop(columns=["To", "Area"], errors="ignore")
    table.insert(0, "Rank", rows["rank"])
    return table.assign(
        Why=pd.array([sentences.reasons(row, units) for row in rows.to_dict("records")], "string")
    )


def record_table(found: Replay) -> pd.DataFrame:
    table = found.weeks.assign(week=found.weeks["week"].astype(str)).round(1)
    return table.set_axis(["Week from", "Alerts", "Of them new", "Incidents that followed", "Usual"], axis=1)
