"""The patrol sheet, for the officer who has never seen Beatlens."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from textwrap import shorten

import pandas as pd

from analytics.core import words
from analytics.core.addresses import titled
from analytics.core.calendar import day_of
from analytics.core.units import Units
from analytics.forecast.methods.peaks import Peak
from analytics.forecast.run.sheet import PEAK_DAYS, Sheet, Stop
from analytics.forecast.views import boxes
from analytics.render.legend import legend_html
from analytics.render.maps import Layer, Map
from analytics.render.svg_map import svg_map
from analytics.render.templates import filled
from analytics.store.incidents import Incidents, described

CLOSE_UP_M, MOST_OFFENSES = 400, 3
PAGE_PIXELS, CLOSE_UP = (900, 1200), (190, 150)


def sheet_map(sheet: Sheet, backdrop: Sequence[Layer], units: Units) -> Map:
    return Map([boxes.box_features(sheet.boxes, sheet.forecast.spots.study.box_m, units)], backdrop)


def sheet_table(sheet: Sheet) -> pd.DataFrame:
    shift = sheet.forecast.options.shift
    overnight = bool(shift and 0 < shift[1] < shift[0])
    columns = {
        "Rank": sheet.boxes["rank"],
        "Place": sheet.boxes["place"],
        "Busiest hours": [_peak(stop, 0, _hours) for stop in sheet.stops],
        "Busiest days": [
            _peak(stop, 1, lambda peak: _days(peak) + " nights" * overnight) for stop in sheet.stops
        ],
        "Lately": [*map(_lately, sheet.stops)],
        "The last": [*map(_last, sheet.stops)],
    }
    return pd.DataFrame(columns)


def sheet_notes(sheet: Sheet) -> list[str]:
    hours = "within the shift " * bool(sheet.forecast.options.shift)
    return [
        f"The busiest hours and days are {hours}over the last {PEAK_DAYS} days, with their share of the incidents. "
        f"* This peak may be chance. Lately is {words.days(*sheet.lately)}, at any hour."
    ]


def sheet_html(sheet: Sheet, incidents: Incidents, backdrop: Sequence[Layer]) -> bytes:
    """One page, on Letter or A4."""
    result, table, units = sheet.forecast, sheet_table(sheet), incidents.wording.units
    shown = sheet_map(sheet, backdrop, units)
    first, shift = day_of(result.spots.start), result.options.shift
    across_m = max(CLOSE_UP_M, 2 * result.spots.study.box_m)
    close_ups = (svg_map(shown.close_up(at, across_m), units, *CLOSE_UP) for at in range(len(table)))
    addresses = (
        titled(text) if isinstance(text, str) else ""
        for text in sheet.boxes.get("address", [None] * len(table))
    )
    # The map takes the room that the places leave.
    height = min(PAGE_PIXELS[1] - 170 - CLOSE_UP[1] * -(-len(table) // 2), 600)
    return filled(
        __package__,
        "sheet.html",
        district=words.listed([*map(words.area, incidents.filter.areas)])
        or ("Chosen area" if incidents.is_local else "All areas"),
        shift=f"{shift[0]:02}:00 to {shift[1]:02}:00" if shift else "All hours",
        dates=words.days(first, first + timedelta(result.options.days - 1)),
        sentence=boxes.sentence(result),
        warnings=result.warnings,
        map=svg_map(shown, units, PAGE_PIXELS[0], height),
        legend=legend_html(replace(shown, backdrop=shown.bases())),
        places=zip(table.to_dict("records"), sheet.boxes.itertuples(), addresses, close_ups, strict=True),
        notes=[
            *sheet_notes(sheet),
            f"From: {described(incidents)}.",
            f"Prepared with Beatlens on {words.day(date.today())}.",
        ],
    ).encode()


def _peak(stop: Stop, which: int, spelled: Callable[[Peak], str]) -> str:
    if not stop.peaks:
        return "Too few to tell" if stop.timed else "The data has no times"
    peak = stop.peaks[which]
    return f"{spelled(peak)} ({peak.share:.0%}){'' if peak.clear else '*'}"


def _hours(peak: Peak) -> str:
    return f"{peak.at[0]:02}:00–{peak.at[1]:02}:00"


def _days(peak: Peak) -> str:
    return words.listed([words.WEEKDAYS[day][:3] for day in peak.at])


def _lately(stop: Stop) -> str:
    offenses = [f"{count:,} {name}" for name, count in stop.offenses[["offense", "incidents"]].to_numpy()]
    if len(offenses) > MOST_OFFENSES:
        return f"{words.counted(stop.lately, 'incident')}, with {words.listed(offenses[:MOST_OFFENSES])}"
    return words.listed(offenses) or (words.counted(stop.lately, "incident") if stop.lately else "Nothing")


def _last(stop: Stop) -> str:
    if stop.latest.empty:
        return "None on file"
    row = stop.latest.iloc[0]
    hour = f", {row['start']:%H:%M}" * (row["precision"] in ("hour", "minute"))
    offense = f", {shorten(row['offense'], 40, placeholder='…')}" if pd.notna(row["offense"]) else ""
    return f"{words.day(row['start'])}{hour}{offense}"
