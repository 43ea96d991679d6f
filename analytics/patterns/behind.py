"""The filter that gives an alert's incidents."""

from analytics.core.filter import Filter
from analytics.core.schema import OFFENSE
from analytics.patterns.run.alerts import Alert
from analytics.spatial.shapes import around


def incidents_of(alert: Alert, filter: Filter) -> Filter:
    offenses = alert.rows["offense"]
    dated = filter.during(alert.span).having(
        OFFENSE, *offenses.astype(object).where(offenses.notna(), None).unique()
    )
    name = f"the circle of alert {alert.number}" if alert.number else "the cluster's circle"
    return dated.narrowed(Filter(inside=(around(alert.rows[["lon", "lat"]].to_numpy()),), shape_name=name))
