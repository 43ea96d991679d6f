"""The Overview and the forecasts go by one calendar. All of these cities are synthetic."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from analytics import api
from analytics.analysis.context import Context
from analytics.core.calendar import Calendar
from analytics.errors import InputError
from analytics.overview import findings
from analytics.overview.options import OverviewOptions
from analytics.reading.incidents import read_incidents
from analytics.store.datasets.importing import add_export
from tests.helpers import incidents_of, real_data


def reports(first, last, rate, offense="Theft", seed=0):
    rng, days = np.random.default_rng(seed), pd.date_range(first, last)
    days = days.repeat(rng.poisson(rate, len(days))).strftime("%Y-%m-%d")
    lon, lat = (rng.normal((-87.6, 41.8), 0.01, (len(days), 2))).T
    return pd.DataFrame({"date": days, "offense": offense, "beat": "A", "longitude": lon, "latitude": lat})


def stored(workspace, *parts):
    add_export(workspace, "City", read_incidents(pd.concat(parts, ignore_index=True)), "a.csv")
    return Context(workspace)


def marks(table):
    return "".join(table.filter(like="Vs.").to_numpy().ravel())


def test_a_thin_stretch_is_skipped_by_the_forecast_and_compared_with_nothing(workspace):
    thin = reports("2024-05-06", "2024-05-26", 1.5)
    context = stored(
        workspace,
        reports("2024-01-01", "2024-05-05", 30),
        thin,
        reports("2024-05-27", "2024-06-30", 30, seed=1),
    )
    headline, table = (finding(context, OverviewOptions()) for finding in (findings.headline, findings.table))
    assert headline.sentence.endswith("too incomplete to compare.") and "on 21 days" in headline.warnings[0]
    assert "28" not in marks(table.table) and "Prior 28 (incomplete)" in table.table
    assert "Skipped 21 days" in " ".join(
        api.hot_spots(context.incidents, method="count", windows=1).result.notes
    )
    with pytest.raises(InputError, match="cannot be compared"):
        api.rise_and_fall(context.incidents)


def test_a_fall_from_an_incomplete_period_is_not_flagged_either():
    rows = [
        reports("2024-01-01", "2024-06-17", 40),
        reports("2024-06-20", "2024-06-23", 90),
        reports("2024-06-24", "2024-06-30", 40),
    ]
    table = api.changes(incidents_of(**pd.concat(rows, ignore_index=True))).table
    assert table["7 days"][0] < 0.8 * table["Prior 7"][0] and "▼" not in marks(table)


@pytest.mark.parametrize("late_reports", [0, 0.05])
def test_an_offense_that_began_to_be_published_flags_nothing(workspace, late_reports):
    old = reports("2024-04-01", "2024-06-09", late_reports, "Fraud")
    context = stored(
        workspace,
        reports("2024-01-01", "2024-06-30", 10),
        old,
        reports("2024-06-10", "2024-06-30", 12, "Fraud"),
    )
    headline = findings.headline(context, OverviewOptions())
    assert headline.sentence.endswith("not comparable, because of Fraud.")
    assert "Fraud (Jun 10 to Jun 30, 2024)" in headline.warnings[0]
    for by in ("offense", "area", "both"):
        assert "28" not in marks(api.changes(context.incidents, by).table)
    assert findings.weekly(context, OverviewOptions()).charts[0].data["High"].tail(3).isna().all()
    assert len(api.rise_and_fall(context.incidents).table) <= 2
    fraud = api.hot_spots(api.read(context.incidents, offenses=["Fraud"]), method="count", windows=1).result
    assert fraud.spots.total == pytest.approx(7 * 12, rel=0.15)
    assert findings.table(context, OverviewOptions()).sentence.endswith("that could be compared.")
    viewer = findings.headline(replace(context, detail=False), OverviewOptions())
    assert "Fraud" in viewer.warnings[0] and "Jun 10" not in viewer.warnings[0]


def test_an_offense_that_stopped_is_no_fall(workspace):
    context = stored(
        workspace, reports("2024-01-01", "2024-06-30", 20), reports("2024-01-01", "2024-05-31", 8, "Fraud", 1)
    )
    found = api.changes(context.incidents)
    assert "28" not in marks(found.table) and "Fraud (Jan 1 to May 31, 2024)" in found.warnings[0]


def test_real_rises_are_still_flagged(workspace):
    """One in a rare offense, and one beside a new offense."""
    rare = reports("2023-01-01", "2024-06-23", 0.03, "Arson"), reports("2024-06-24", "2024-06-30", 4, "Arson")
    theft = reports("2023-01-01", "2024-06-02", 10), reports("2024-06-03", "2024-06-30", 20)
    context = stored(workspace, *rare, *theft, reports("2024-06-10", "2024-06-30", 5, "Fraud"))
    sentence = findings.headline(context, OverviewOptions()).sentence
    assert (
        "Arson" in sentence
        and "Theft rose from 259 to 567 over 28 days" in sentence
        and "Fraud" not in sentence
    )


@pytest.mark.parametrize("rate", [0.02, 0.3, 5])
def test_a_steady_offense_is_seldom_called_new(rate):
    rng, days = np.random.default_rng(3), np.arange(700)
    calendar = Calendar(days, rng.poisson(50, 700))
    assert (
        np.mean([calendar.published(days, rng.poisson(rate, 700)) != calendar.period for _ in range(300)])
        < 0.03
    )


def test_with_nothing_to_compare_nothing_is_called_unchanged(workspace):
    context = stored(workspace, reports("2024-01-01", "2024-01-07", 20))
    assert findings.headline(context, OverviewOptions()).sentence.endswith(
        "no earlier period to compare with."
    )
    assert "Nothing could be compared" in findings.table(context, OverviewOptions()).sentence


def test_the_shared_layouts(beatlens):
    new = beatlens("overview", real_data("layouts/newly_published_offense.csv"), "--json").json
    assert "rise" not in new["sentence"] and "only part of this time" in new["warnings"][0]
    assert "Nothing could be compared" in beatlens("overview", real_data("layouts/one_week.csv")).out


def test_a_quiet_weekend_at_either_end_is_no_start_or_stop():
    days = np.arange(100)
    calendar = Calendar(days, np.full(100, 500))
    assert calendar.published(days[2:-2], np.full(96, 40)) == calendar.period
    assert calendar.published(days[7:-7], np.full(86, 40)) == (date(1970, 1, 8), date(1970, 4, 3))
