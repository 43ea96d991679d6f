from datetime import date

import numpy as np
import pandas as pd
import pytest

from analytics import api
from analytics.analysis.coverage import coverage_of
from analytics.core.calendar import gap_days, late_days
from analytics.errors import InputError
from analytics.overview.methods.changes import direction, periods
from analytics.overview.methods.expected import expected_band
from tests.helpers import incidents_of


def daily(first, last, each=1, offense="Theft", area="A"):
    days = pd.date_range(first, last).repeat(each).strftime("%Y-%m-%d")
    return pd.DataFrame({"date": days, "offense": offense, "beat": area})


def change_table(incidents, by="offense"):
    return api.changes(incidents, by).table


def of(*frames):
    return incidents_of(**pd.concat(frames, ignore_index=True))


def test_a_leap_day_is_compared_with_february_28():
    table = change_table(of(daily("2022-12-01", "2024-02-29")))
    assert table.iloc[0, 3:].to_dict() == {
        "7 days": 7, "Prior 7": 7, "7, last year": 7,
        "28 days": 28, "Prior 28": 28, "28, last year": 28,
        "Year to date": 60, "YTD, last year": 59,
    }  # fmt: skip


def test_the_year_after_a_leap_year():
    total = change_table(of(daily("2023-12-01", "2025-03-01"))).iloc[0]
    assert (total["Year to date"], total["YTD, last year"]) == (60, 61)


def test_weeks_cross_the_year_end_and_keep_their_weekdays():
    week, _, year = periods(date(2020, 1, 1), date(2025, 1, 2))
    assert week.now == (date(2024, 12, 27), date(2025, 1, 2))
    assert week.before == (date(2024, 12, 20), date(2024, 12, 26))
    assert week.last_year == (date(2023, 12, 29), date(2024, 1, 4))
    assert (year.now, year.last_year) == (
        (date(2025, 1, 1), date(2025, 1, 2)),
        (date(2024, 1, 1), date(2024, 1, 2)),
    )


def test_the_last_day_counts_to_its_last_minute():
    rows = daily("2024-10-01", "2024-12-31").assign(date=lambda rows: rows["date"] + " 23:59")
    incidents = of(rows).but(last=date(2024, 11, 30))
    assert change_table(incidents).iloc[0]["28 days"] == 28


def test_periods_that_the_data_does_not_cover_are_left_out_rather_than_zero():
    table = change_table(of(daily("2024-05-01", "2024-06-09")))
    assert list(table) == ["Offense", "Vs. prior", "7 days", "Prior 7", "28 days"]


def test_months_alone_are_refused():
    with pytest.raises(InputError, match="only months"):
        change_table(incidents_of(month=["2018-01"] * 30, offense=["Theft"] * 30))


@pytest.mark.parametrize(
    ("now", "before", "way"),
    [(21, 9, 1), (20, 9, 0), (2, 9, -1), (3, 9, 0), (2, 1, 0), (1100, 1000, 1), (3, 0, 0), (6, 0, 1)],
)
def test_changes_are_flagged_by_chance_and_not_by_percent(now, before, way):
    assert direction([now], [before])[0] == way


def test_about_one_comparison_in_thirty_is_flagged_by_chance():
    now, before = np.random.default_rng(0).poisson(40, (2, 20_000))
    assert np.mean(direction(now, before) != 0) == pytest.approx(1 / 30, abs=0.006)


def test_a_rise_is_flagged_in_its_own_offense_and_area():
    quiet = [
        daily("2024-01-01", "2024-06-30", 2, offense, area) for offense in ("Theft", "Arson") for area in "AB"
    ]
    table = change_table(of(*quiet, daily("2024-06-24", "2024-06-30", 3, "Arson", "B")), "both")
    flagged = table[table["Vs. prior"] != ""]
    assert flagged[["Offense", "Area", "7 days", "Prior 7", "Vs. prior"]].to_numpy().tolist() == [
        ["Arson", "B", 35, 14, "7 days: up"]
    ]


def test_an_incident_counts_under_each_offense_and_once_in_the_total():
    rows = daily("2024-01-01", "2024-01-31").assign(case_number=[f"24-{7 * n:04}" for n in range(31)])
    incidents = of(rows, rows.assign(offense="Fraud"))
    assert change_table(incidents)["7 days"].tolist() == [7, 7, 7]
    for offense in ("Fraud", "Theft"):
        assert api.read(incidents, offenses=[offense]).summary().incidents == 31


def test_late_reports_are_not_a_fall():
    incidents = of(daily("2024-01-01", "2024-06-26", 30), daily("2024-06-27", "2024-06-30", 6))
    assert min(coverage_of(incidents).late) == date(2024, 6, 27)
    assert set(change_table(incidents)["Vs. prior"]) == {""}


def test_a_missed_export_is_not_a_rise():
    incidents = of(daily("2024-01-01", "2024-06-16", 10), daily("2024-06-24", "2024-06-30", 10))
    assert len(coverage_of(incidents).gaps) == 7
    assert set(change_table(incidents)["Vs. prior"]) == {""}


@pytest.mark.parametrize("rate", [0.5, 5, 200])
def test_complete_data_is_seldom_called_incomplete(rate):
    series = np.random.default_rng(1).poisson(rate, (300, 200)).astype(float)
    assert np.mean([late_days(days) > 0 for days in series]) < 0.03
    assert not any(gap_days(days).any() for days in series)


@pytest.mark.parametrize("spread", [0.0, 0.15])
def test_the_band_holds_about_95_percent_of_weeks(spread):
    rng = np.random.default_rng(2)
    counts = rng.poisson(400 * rng.lognormal(0, spread, 3000)).astype(float)
    band = expected_band(counts)
    assert 0.93 < np.mean(((counts >= band.low) & (counts <= band.high))[10:]) < 0.975


def test_a_week_does_not_inform_its_own_band():
    assert expected_band(np.array([10.0] * 8 + [90.0])).expected[-1] == 10
