"""A small town's export, with every kind of column, and the answers that pandas gives about it."""

import numpy as np
import pandas as pd
import pyproj
import shapely

from analytics.core.filter import terms

OFFENSES = ["Burglary", "Theft", "Robbery", "Assault"]
PREMISES = ["Street", "STREET", "Home", "Shop, large", "50% off_sale", None]
NOTES = [
    "Red truck fled north",
    "knife shown",
    "pocketKNIFE, red handle",
    "truck was red",
    'it\'s "fine"',
    None,
]
CENTER = (-90.225, 38.625)


def export(seed=0, cases=700):
    """A tenth of the cases have a second row. Some lack a time, a date, an end or a place."""
    rng = np.random.default_rng(seed)
    start = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 120 * 48, cases) * 30, "min")
    end = (start + pd.to_timedelta(rng.choice([1, 3, 9, 30, 400], cases) * 30, "min")).where(
        rng.random(cases) < 0.5
    )
    untimed = rng.random(cases) < 0.05
    lon, lat = (
        np.where(np.arange(cases) % 31 == 5, np.nan, (axis + rng.uniform(-0.02, 0.02, cases)).round(6))
        for axis in CENTER
    )
    rows = pd.DataFrame(
        {
            "case_number": [f"24-{n:05}" for n in range(cases)],
            "occurred_from": np.where(untimed, start.strftime("%Y-%m-%d"), start.strftime("%Y-%m-%d %H:%M")),
            "occurred_to": end.where(~untimed).strftime("%Y-%m-%d %H:%M"),
            "address": [f"{n % 90 + 1} Oak St" for n in range(cases)],
            "beat": rng.choice(["1", "2", "10", "21"], cases),
            "ward": rng.integers(1, 13, cases),
            "longitude": lon,
            "latitude": lat,
        }
    )
    rows.loc[rows.index % 53 == 7, ["occurred_from", "occurred_to"]] = None
    rows = pd.concat([rows, rows[::10]]).sort_index(kind="stable").reset_index(drop=True)
    count = len(rows)
    return rows.assign(
        offense=rng.choice(OFFENSES, count),
        premise=rng.choice(PREMISES, count),
        notes=rng.choice(NOTES, count),
        loss=pd.Series(rng.integers(0, 40, count) * 12.5).where(rng.random(count) < 0.8),
        closed=pd.Series(pd.Timestamp("2024-06-01") + pd.to_timedelta(rng.integers(0, 30, count), "D"))
        .dt.strftime("%Y-%m-%d")
        .where(rng.random(count) < 0.4),
    )


def passing(rows, filter, last_day):
    """Which rows pass, worked out without Beatlens's SQL."""
    start, end = (pd.to_datetime(rows[name], format="mixed") for name in ("occurred_from", "occurred_to"))
    day, tests = start.dt.normalize(), []
    tests += [rows["offense"].isin(filter.offenses)] if filter.offenses else []
    tests += [rows[filter.geography or "beat"].astype(str).isin(filter.areas)] if filter.areas else []
    tests += [day >= pd.Timestamp(filter.first)] if filter.first else []
    tests += [day <= pd.Timestamp(filter.last)] if filter.last else []
    if filter.last_days:
        tests.append((pd.Timestamp(last_day) - day).dt.days.between(0, filter.last_days - 1))
    if filter.hours or filter.weekdays:
        timed = rows["occurred_from"].str.len() > 10
        tests.append(pd.Series([_in_time(filter, *each) for each in zip(start, end, timed, strict=True)]))
    for column in filter.columns:
        cells, own = rows[column], filter.only_column(column)
        kind = float if cells.dtype.kind in "if" else str.lower
        cells = cells if kind is float else cells.str.lower()
        test = cells.isin([kind(value) for _, value in own.where if value])
        test |= cells.isna() & ((column, "") in own.where)
        for _, low, high in own.between:
            test |= (
                cells.notna() & (not low or cells >= kind(low)) & (not high or cells <= kind(high))
                if low and high
                else (cells >= kind(low) if low else cells <= kind(high))
            )
        tests.append(test)
    if filter.text:
        searched = rows[["case_number", "address", "beat", "ward", "offense", "premise", "notes"]]
        lines = searched.astype(object).fillna("").astype(str).agg("\n".join, axis=1).str.lower()
        tests.append(
            lines.map(lambda line: any(all(t.lower() in line for t in terms(text)) for text in filter.text))
        )
    if filter.near:
        centers = [np.full((len(rows), 2), text.split(","), float).T for text in filter.near]
        meters = [
            pyproj.Geod(ellps="WGS84").inv(rows["longitude"], rows["latitude"], *at)[2] for at in centers
        ]
        tests.append(np.min(meters, axis=0) <= filter.radius_m)
    if filter.inside:
        points = shapely.points(rows[["longitude", "latitude"]])
        tests.append(
            np.any([shapely.covers(shapely.from_wkt(text), points) for text in filter.inside], axis=0)
        )
    tests += [passing(rows, filter.also, last_day)] if filter.also else []
    return np.all([np.ones(len(rows), bool), *tests], axis=0)


def _in_time(filter, start, end, timed):
    if pd.isna(start) or (filter.hours and not timed):
        return False
    # The town's times are all on the half hour.
    moments = (
        pd.date_range(start, end, freq="30min", inclusive="left")
        if filter.any_part and end > start
        else [start]
    )
    ranges = [hours.split("-") for hours in filter.hours] or [("00:00", "24:00")]
    return any(
        (not filter.weekdays or f"{moment:%a}".lower() in filter.weekdays)
        and (first <= f"{moment:%H:%M}" < last if first < last else not last <= f"{moment:%H:%M}" < first)
        for moment in moments
        for first, last in ranges
    )
