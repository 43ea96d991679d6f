"""Gives an alert its identity from one import to the next. An alert is the earlier one whose incidents it shares.

The workspace keeps a ledger of the alerts that it has shown. It holds no place and no case number, only digests.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import shapely
from pydantic import TypeAdapter

from analytics.analysis.context import Context
from analytics.patterns.methods.scan import Cluster
from analytics.patterns.options import ScanOptions
from analytics.patterns.run.alerts import Alert, Scanned, incident_keys
from analytics.patterns.run.scanning import scanned
from analytics.store.drafts import change_draft, load_draft
from analytics.store.series import KIND, load_series
from analytics.store.workspace import Workspace

FEWEST_SHARED = 2
# A dismissed alert comes back once it has gained so many incidents.
COMEBACK = 3
_DRAFT = "alerts"


@dataclass(frozen=True)
class Tracked:
    """Its dates are the data's last day at the time, so a look at the same data changes nothing."""

    offense: str
    radius_m: float
    first: date
    raised: date  # the last time
    incidents: dict[str, date]  # when each was first seen in it
    dismissed_with: int | None = None  # how many incidents it had then


Ledger = dict[int, Tracked]  # by number
_JSON = TypeAdapter(Ledger)


def watched(context: Context, options: ScanOptions) -> Scanned:
    return tracked(scanned(context.incidents, options.for_scan), context)


def tracked(found: Scanned, context: Context) -> Scanned:
    """With each alert's status. A scan of an earlier day has none."""
    workspace = context.workspace
    if (period := context.whole.period()) is None or found.today < period[1]:
        return found
    known = _JSON.validate_python(load_draft(workspace, _DRAFT))
    result, ledger = track(found, known)
    if ledger != known and not workspace.read_only:
        # Another tab may have written since, and numbered the alerts.
        result, _ = track(found, _change(workspace, lambda stored: track(found, stored)[1]))
    return result


def series_with(workspace: Workspace, alert: Alert) -> str | None:
    """The saved series that has at least half of the alert's incidents."""
    own = {crime.case for crime in alert.crimes}
    held = {item.name: {crime.case for crime in load_series(item)} for item in workspace.items(KIND)}
    return next((name for name, crimes in held.items() if 2 * len(own & crimes) >= len(own)), None)


def dismiss(workspace: Workspace, number: int, dismissed: bool) -> None:
    def changed(ledger: Ledger) -> Ledger:
        had = len(ledger[number].incidents) if dismissed else None
        return ledger | {number: replace(ledger[number], dismissed_with=had)}

    _change(workspace, changed)
    workspace.log("Dismissed" if dismissed else "Restored", f"Alert {number}")


def track(found: Scanned, known: Ledger) -> tuple[Scanned, Ledger]:
    ledger, today, shown = dict(known), found.today, dict[int, Alert]()
    for alert in found.alerts:
        number = (
            _same(alert, {n: each for n, each in known.items() if n not in shown}, found) or len(ledger) + 1
        )
        before = ledger.get(number, Tracked(alert.offense, alert.radius_m, today, today, {}))
        ledger[number] = replace(before, offense=alert.offense, radius_m=alert.radius_m, raised=today)
        shown[number] = alert
    for number, each in known.items():
        carried = None if number in shown else _carried(each, found)
        if carried and not any(map(carried.overlaps, shown.values())):
            shown[number] = carried
    for number, alert in shown.items():
        each = ledger[number] = replace(
            ledger[number], incidents=dict.fromkeys(alert.keys, today) | ledger[number].incidents
        )
        added = sum(each.incidents[key] >= today for key in alert.keys)
        shown[number] = replace(
            alert,
            number=number,
            status="new" if each.first >= today else "growing" if added else "quiet",
            added=added,
            dismissed=each.dismissed_with is not None
            and len(each.incidents) < each.dismissed_with + COMEBACK,
        )
    turns = ["new", "growing", "quiet"]
    alerts = sorted(shown.values(), key=lambda alert: (not alert.is_raised, turns.index(alert.status)))
    weaker = (each for each in found.weaker if not any(map(each.overlaps, alerts)))
    return replace(found, alerts=tuple(alerts), weaker=tuple(weaker)), ledger


def _same(alert: Alert, free: Ledger, found: Scanned) -> int | None:
    """Its offense may have been regrouped since."""
    shared = {
        number: len(each.incidents.keys() & alert.keys)
        for number, each in free.items()
        if each.offense == alert.offense or each.offense not in found.offenses
    }
    return max((n for n in shared if shared[n] >= FEWEST_SHARED), key=shared.__getitem__, default=None)


def _carried(earlier: Tracked, found: Scanned) -> Alert | None:
    """An alert that this scan no longer raises stays on the list while it has incidents in the longest window."""
    longest = found.options.longest_days
    if earlier.offense not in found.offenses or not 0 < (found.today - earlier.raised).days <= longest:
        return None
    rows = found.latest[found.latest["scanned"] == earlier.offense]
    own = rows[
        np.isin(incident_keys(rows), [key for key, day in earlier.incidents.items() if day <= earlier.raised])
    ]
    if len(own) < FEWEST_SHARED:
        return None
    points = shapely.multipoints(own[["x", "y"]].to_numpy())
    around = shapely.minimum_bounding_circle(points)
    center = shapely.get_coordinates((points if around.is_empty else around).centroid)[0]
    radius_m = max(earlier.radius_m, shapely.minimum_bounding_radius(points) + 1)
    return found.alert(earlier.offense, Cluster(center, float(radius_m), int(own["age"].max()) + 1))


def _change(workspace: Workspace, change: Callable[[Ledger], Ledger]) -> Ledger:
    change_draft(
        workspace,
        _DRAFT,
        lambda stored: _JSON.dump_python(change(_JSON.validate_python(stored)), mode="json"),
    )
    return _JSON.validate_python(load_draft(workspace, _DRAFT))
