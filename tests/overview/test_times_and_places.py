from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analytics import api
from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.gated import density
from analytics.analysis.week import week_table
from analytics.core.aoristic import busiest_hours
from analytics.core.filter import Filter
from analytics.core.units import Units
from analytics.errors import InputError
from analytics.overview import findings
from analytics.overview.methods.shifts import shifts
from analytics.overview.options import OverviewOptions
from analytics.overview.run.places import repeat_table
from analytics.reading import read_incidents
from analytics.store.datasets import add_export
from tests.helpers import incidents_of


def week(*windows):
    starts, ends = zip(*windows, strict=True)
    return week_table(incidents_of(start_date=starts, end_date=ends, offense=["Theft"] * len(ends)))


def test_a_window_is_spread_by_the_minute():
    weights = week(("2024-01-01 10:30", "2024-01-01 12:30"), ("2024-01-03 08:00", None))
    assert weights.loc["Monday", 10:12].tolist() == pytest.approx([0.25, 0.5, 0.25])
    assert weights.loc["Wednesday", 8] == pytest.approx(1)
    assert weights.to_numpy().sum() == pytest.approx(2)


def test_a_window_wraps_from_sunday_to_monday():
    weights = week(("2024-01-07 23:00", "2024-01-08 02:00"))
    assert [weights.loc["Sunday", 23], *weights.loc["Monday", :2]] == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])


def test_weights_match_counting_minute_by_minute():
    rng = np.random.default_rng(3)
    starts = pd.Timestamp("2024-02-20") + pd.to_timedelta(rng.integers(0, 30_000, 60), "min")
    ends = starts + pd.to_timedelta(np.exp(rng.uniform(0, 10.5, 60)).astype(int), "min")
    expected = np.zeros((7, 24))
    for start, end in zip(starts, ends, strict=True):
        minutes = pd.date_range(start, end, freq="min", inclusive="left")
        np.add.at(expected, (minutes.day_of_week, minutes.hour), 1 / len(minutes))
    assert week(*zip(starts.astype(str), ends.astype(str), strict=True)).to_numpy() == pytest.approx(
        expected, abs=1e-8
    )


def test_dates_alone_do_not_become_midnight():
    with pytest.raises(InputError, match="time of day"):
        week(("2024-01-01", None), ("2024-01-02", None))


def test_the_busiest_hours_may_cross_midnight():
    weights = np.zeros((7, 24))
    weights[0, [22, 23, 0, 1, 12]] = 1
    assert busiest_hours(weights) == (22, 0.8)


def test_repeat_shares():
    addresses = ["1 Elm St"] * 3 + ["1 ELM  ST"] * 2 + ["9 Oak St"] * 3 + ["2 Ash St", "3 Ash St"]
    table = repeat_table(incidents_of(address=addresses, offense=["Theft"] * 10))
    assert table[["incidents", "share", "cumulative_share"]].to_numpy().tolist() == [
        [5, 0.5, 0.5],
        [3, 0.3, 0.8],
    ]
    assert table.iloc[0][["all_places", "repeat_places", "repeat_incidents"]].tolist() == [4, 2, 8]


def test_a_street_name_or_a_masked_address_is_not_one_place():
    incidents = incidents_of(
        address=["Main St"] * 4 + ["Withheld"] * 5,
        lon=[-71.01, -71.01, -71.02, -71.03] + [None] * 5,
        lat=[42.3] * 4 + [None] * 5,
    )
    assert repeat_table(incidents)[["address", "incidents", "share"]].to_numpy().tolist() == [
        ["Main St", 2, 0.5]
    ]


def test_a_planted_rise_is_found_where_it_is():
    rng = np.random.default_rng(4)
    lonlat = np.vstack([rng.uniform((-90, 40), (-89.95, 40.04), (2000, 2)), [[-89.97, 40.02]] * 60])
    found = shifts(lonlat, np.r_[np.arange(2000) % 2 == 0, np.ones(60, bool)])
    cell = found.grid.cells(found.grid.projection.to_meters(-89.97, 40.02))[0]
    assert found.direction.ravel()[cell] == 1
    assert np.abs(found.direction).sum() < found.tested / 10


def test_a_viewers_heatmap_has_no_small_count(workspace):
    lon, lat = [-90.0] * 5 + [-90.02] * 4 + [-90.04], [40.0] * 10
    add_export(workspace, "Ten", read_incidents(pd.DataFrame({"lon": lon, "lat": lat})), "a.csv")
    surface = density(Context(workspace, detail=False))
    assert surface.values[surface.values > 0].tolist() == [5]
    assert surface.grid.cell_m >= 250


def test_table_chart_map_and_download_agree(sample):
    context = Context(sample, Filter(offenses=("Burglary",), last_days=28))
    options = OverviewOptions()
    total = api.changes(context.incidents).table.iloc[0]["28 days"]
    recent = findings.recent(context, options)
    surface = findings.density(context, options).map.layers[0]
    mapped = surface.values.sum() * (surface.grid.cell_m / Units.MILES.meters) ** 2

    assert total == len(recent.table) == recent.downloads[0].build().count(b"\n") - 1
    assert total == findings.weekly(context, options).charts[0].data["Incidents"].sum()
    assert total == pytest.approx(week_table(context.incidents).to_numpy().sum())
    assert mapped == pytest.approx(len(recent.map.layers[0].geometry)) == context.incidents.summary().located


def test_the_samples_planted_spike_leads_the_page(sample):
    sentence = findings.headline(Context(sample), OverviewOptions()).sentence
    assert "Theft from vehicle in B05 rose from 13 to 49 over 28 days" in sentence


def test_an_extra_monday_does_not_make_it_the_busiest_day(workspace):
    days = pd.date_range("2024-01-01 10:15", periods=8)
    rows = pd.DataFrame({"date": days.repeat([4, 4, 6, 4, 4, 4, 4, 4]).astype(str)})
    add_export(workspace, "Eight days", read_incidents(rows), "a.csv")
    sentence = findings.day_and_hour(Context(workspace), OverviewOptions()).sentence
    assert "The busiest day is Wednesday, with 6.0 on average" in sentence


def test_days_that_the_export_lacks_do_not_lower_a_weekdays_average(workspace):
    days = pd.date_range("2024-01-01 10:15", periods=70)
    counts = pd.Series(np.where(days.day_name() == "Wednesday", 24, 20), days)
    counts["2024-01-23":"2024-02-01"] = 0  # a missed export, with two Wednesdays
    counts.iloc[-2:] = 3  # still coming in
    add_export(
        workspace, "Gap", read_incidents(pd.DataFrame({"date": days.repeat(counts).astype(str)})), "a.csv"
    )
    sentence = findings.day_and_hour(Context(workspace), OverviewOptions()).sentence
    assert "The busiest day is Wednesday, with 24.0 on average, against 20.0" in sentence


@pytest.mark.parametrize(("late", "told"), [(3, False), (8, True)])
def test_a_viewers_weekday_average_does_not_give_a_skipped_days_count_away(workspace, late, told):
    """The chart has every day and the average only the recorded ones, so their difference is the rest."""
    days = pd.date_range("2024-01-01 10:15", periods=42).repeat([50] * 41 + [late])
    add_export(workspace, "Late", read_incidents(pd.DataFrame({"date": days.astype(str)})), "a.csv")
    assert "on average" in findings.day_and_hour(Context(workspace), OverviewOptions()).sentence
    viewers = findings.day_and_hour(Context(workspace, detail=False), OverviewOptions())
    assert ("on average" in viewers.sentence) == told


def test_a_viewers_backdrop_holds_only_the_incidents_of_their_link(workspace):
    rows = pd.DataFrame({"offense": ["Theft", "Rape"], "lon": [-90.0, -90.01], "lat": [40.0, 40.01]})
    add_export(workspace, "Two", read_incidents(rows), "a.csv")
    viewer, thefts = replace(workspace, read_only=True), Filter(dataset="Two", offenses=("Theft",))
    assert len(backdrop(Context(workspace, thefts))[0].geometry) == 2
    assert [point.x for point in backdrop(Context(viewer, thefts))[0].geometry] == [-90]
    assert backdrop(Context(viewer)) == []
