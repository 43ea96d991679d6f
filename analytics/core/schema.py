"""The table that every incident file becomes, and that datasets store."""

import pyarrow as pa

# One record per kept row of the user's file, so an incident with two offenses has two.
ROWS = pa.schema(
    [
        ("incident", pa.int64()),  # shared by the rows of one incident
        ("lead", pa.bool_()),  # true on exactly one row of each incident
        ("id", pa.string()),  # the agency's case number, if any
        ("start", pa.timestamp("us")),  # local wall-clock time; null when undated
        ("end", pa.timestamp("us")),  # the end of the time window; null when there is none
        ("precision", pa.string()),  # month, day, hour or minute: how much of `start` the file gave
        ("offense", pa.string()),
        ("lon", pa.float64()),  # WGS84; null, with lat, when unmapped
        ("lat", pa.float64()),
        ("area", pa.string()),
        ("address", pa.string()),
    ]
)

# ROWS, with those that the agency marks unfounded. `record` finds the row's other columns: in a file that was just
# read, it is the row's position in its table.
RECORDS = ROWS.append(pa.field("record", pa.int64())).append(pa.field("unfounded", pa.bool_()))

# The columns that a dataset's download begins with, by their role. Times known only to the hour have `_hour` too.
STANDARD = {
    "id": "case_number",
    "start": "occurred_from",
    "end": "occurred_to",
    "offense": "offense",
    "address": "address",
    "area": "area",
    "x": "longitude",
    "y": "latitude",
}

# A column's key is its header in the export. These are the keys of Beatlens's own columns, and of a layer's areas.
CASE, START, END, OFFENSE, ADDRESS, LON, LAT = (
    "@case",
    "@from",
    "@to",
    "@offense",
    "@address",
    "@longitude",
    "@latitude",
)
AREA, FILE_AREA = "@area", "@area in the export"  # under the chosen geography, and whatever that is
HOUR, WEEKDAY, DAY, WEEK, MONTH, YEAR = TIMES = "@hour", "@weekday", "@day", "@week", "@month", "@year"
PRECISION = "@precision"  # of the start; it comes with any rows, and is no column to choose
LAYER = "layer:"


def label(key: str) -> str:
    """A column's name for users."""
    ours = key in (CASE, START, END, OFFENSE, ADDRESS, LON, LAT, AREA, FILE_AREA, *TIMES)
    return key[1:].capitalize() if ours else key.removeprefix(LAYER)
