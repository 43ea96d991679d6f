"""Maps and charts of alerts and of their record."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from analytics.core import words
from analytics.core.calendar import day_number, day_of
from analytics.patterns.run.alerts import Alert
from analytics.patterns.run.replay import Replay
from analytics.render.charts import against_usual, noon
from analytics.render.colors import BLUE, GRAY, ORANGE, RED, Scale
from analytics.render.listing import incident_tips
from analytics.render.maps import Features, Layer
from analytics.spatial.shapes import circle

TIMELINE_DAYS = 91
_STATUSES = {"new": RED, "": RED, "growing": ORANGE, "quiet": BLUE}


def alert_marks(alerts: Sequence[Alert], tips: Sequence[str], labels: Sequence[str]) -> list[Layer]:
    """For the whole city, on which the circles alone would be specks."""
    shown = [status for status in _STATUSES if any(each.status == status for each in alerts)]
    scale = Scale.of_statuses(shown, _STATUSES, "Alert")
    style: dict[str, Any] = {"values": [shown.index(each.status) for each in alerts], "scale": scale}
    lon, lat = [each.lon for each in alerts], [each.lat for each in alerts]
    return [
        Features("", [circle(each.lon, each.lat, each.radius_m) for each in alerts], GRAY, filled=False),
        Features.points("Alerts", lon, lat, size=8, tips=tips, labels=labels, **style),
    ]


def alert_layers(alert: Alert) -> list[Layer]:
    rows = alert.rows
    return [
        Features("Its circle", [circle(alert.lon, alert.lat, alert.radius_m)], RED, filled=False),
        Features.points(
            "Its incidents", rows["lon"], rows["lat"], color=RED, size=6, tips=incident_tips(rows)
        ),
    ]


def timeline(alert: Alert) -> Any:
    """The circle's incidents by day, from well before the window."""
    last = alert.span[1]
    first = last - timedelta(max(TIMELINE_DAYS, 3 * alert.cluster.days) - 1)
    days, counts = np.unique(alert.days[alert.days >= day_number(first)], return_counts=True)
    when = np.where(days >= day_number(alert.span[0]), "In the cluster", "Earlier")
    rows = pd.DataFrame({"Day": [noon(day_of(day)) for day in days], "Incidents": counts, "When": when})
    scale = alt.Scale(domain=["Earlier", "In the cluster"], range=[GRAY, RED])
    ends = [
        alt.DateTime(year=day.year, month=day.month, date=day.day) for day in (first, last + timedelta(1))
    ]
    return (
        alt.Chart(rows, title="Incidents in its circle, by day", height=170)
        .mark_bar(size=5)
        .encode(
            alt.X("Day:T", title=None, scale=alt.Scale(domain=ends), axis=alt.Axis(format="%b %-d")),
            alt.Y("Incidents:Q", title=None, axis=alt.Axis(tickMinStep=1, format="d")),
            alt.Color("When:N", title=None, scale=scale),
            tooltip=["Day:T", "Incidents:Q"],
        )
    )


def record_chart(found: Replay) -> Any:
    weeks = found.weeks.round(1)
    days = [*map(words.day, weeks["week"])]
    rows = pd.DataFrame(
        {"Week": days, "Alerts": weeks["alerts"], "Followed": weeks["followed"], "Usual": weeks["usual"]}
    )
    x = alt.X("Week:N", sort=days, title=None).axis(labelAngle=0, labelOverlap=True, labelSeparation=10)
    title = "Incidents in the alerts' circles, in the week after each scan"
    return against_usual(rows, x, alt.Y("value:Q", title=None), "Followed", title=title, height=260)
