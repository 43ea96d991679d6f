"""The truths that the sample city's README lists can be found in the committed files."""

import numpy as np
import pandas as pd
import pytest
import shapely
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from sample_data.generate.files import to_lon_lat
from sample_data.generate.incidents import SERIES_HOME
from sample_data.generate.offenses import OFFENSES

EFFECTS = [(offense.name, effect) for offense in OFFENSES for effect in offense.effects]


@pytest.fixture(scope="module")
def readme(folder):
    return (folder / "README.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def odds_near(folder, places, mapped):
    """The odds that an offense lies near a factor, over those of vandalism, which no factor affects."""
    factors = pd.read_csv(folder / "factors.csv")

    def ratio(offense, factor, distance_m):
        layer = factors[factors.factor == factor]
        tree = KDTree(places(layer.longitude, layer.latitude).get_coordinates())
        share = (tree.query(mapped.get_coordinates())[0] <= distance_m).astype(float)
        share = pd.Series(share).groupby(mapped.offense.to_numpy()).mean()
        odds = share / (1 - share)
        return odds[offense] / odds["Vandalism"]

    return ratio


def test_rows_have_the_flaws_of_a_real_export(rows):
    assert str(rows.occurred_from.min().date()) == "2023-01-01"
    assert str(rows.occurred_from.max().date()) == str(rows.occurred_to.max().date()) == "2025-12-14"
    assert not (rows.occurred_to < rows.occurred_from).any()
    assert rows.longitude.isna().mean() == pytest.approx(0.01, abs=0.003)
    assert rows.case_number.duplicated().mean() == pytest.approx(0.02, abs=0.005)


def test_offenses_keep_their_own_time(mapped):
    start = mapped.occurred_from.dt
    hours = (mapped.occurred_to - mapped.occurred_from) / pd.Timedelta(hours=1)
    assault = mapped.offense == "Aggravated assault"
    assert start.hour.between(9, 20)[mapped.offense == "Shoplifting"].mean() > 0.8
    assert start.hour.between(9, 20)[assault].mean() < 0.45
    assert (start.day_of_week[assault] == 5).sum() > 1.4 * (start.day_of_week[assault] == 1).sum()
    assert (start.month[assault] == 7).sum() > 1.4 * (start.month[assault] == 1).sum()
    assert 5 < hours[mapped.offense == "Burglary"].median() < 10


def test_a_few_addresses_hold_much_of_the_crime(mapped):
    counts = mapped.address.value_counts()
    assert counts.head(len(counts) // 20).sum() > 0.25 * len(mapped)


@pytest.mark.parametrize(("offense", "effect"), EFFECTS)
def test_factors_raise_the_risk_nearby(odds_near, readme, offense, effect):
    assert odds_near(offense, effect.factor, effect.distance_m) > 0.6 * effect.relative_risk
    assert f"| {effect.factor} | {offense} | {effect.distance_m} m | {effect.relative_risk} |" in readme


@pytest.mark.parametrize("offense", ["Burglary", "Robbery", "Aggravated assault"])
def test_storm_sirens_do_not(odds_near, offense):
    assert 0.7 < odds_near(offense, "Storm sirens", 300) < 1.4


@pytest.mark.parametrize(
    ("offense", "repeats"),
    [("Burglary", True), ("Theft from vehicle", True), ("Motor vehicle theft", True), ("Vandalism", False)],
)
def test_near_repeats(mapped, offense, repeats):
    cases = mapped[mapped.offense == offense]
    first, second = KDTree(cases.get_coordinates()).query_pairs(200, output_type="ndarray").T
    times, week = cases.occurred_from.to_numpy(), np.timedelta64(7, "D")
    shuffled = np.random.default_rng(0).permutation(times)
    observed, chance = ((abs(t[first] - t[second]) < week).sum() for t in (times, shuffled))
    assert (observed > 1.4 * chance) == repeats


def test_the_spike_is_the_largest_recent_rise(rows):
    days_ago = (pd.Timestamp("2025-12-14") - rows.occurred_from.dt.normalize()).dt.days
    counts = pd.crosstab([rows.beat, rows.offense], days_ago // 28)
    rise = 2 * (np.sqrt(counts[0]) - np.sqrt(counts[1]))
    assert rise.idxmax() == ("B05", "Theft from vehicle")
    assert rise.max() > 5


def test_solved_cases_are_journeys_to_the_incidents(folder, places, layers, mapped):
    trips = pd.read_csv(folder / "solved_cases.csv")
    cases = mapped.loc[trips.case_id]
    assert trips.case_id.is_unique
    assert np.array_equal(
        trips[["offense", "crime_lon", "crime_lat"]], cases[["offense", "longitude", "latitude"]]
    )
    homes, crimes = places(trips.home_lon, trips.home_lat), places(trips.crime_lon, trips.crime_lat)
    assert (~homes.within(layers["boundary"].geometry[0])).mean() == pytest.approx(0.05, abs=0.02)
    per_km = np.bincount((homes.distance(crimes) // 1000).astype(int))
    assert (np.diff(per_km[:6]) < 0).all()

    series = [group.index for _, group in trips.groupby("offender_id") if len(group) >= 3]
    assert len(series) == 155
    spans = np.array([pdist(crimes[i].get_coordinates()).max() for i in series])
    away = np.array([homes[i[0]].distance(shapely.multipoints(crimes[i]).centroid) for i in series])
    assert 0.1 < (away > spans).mean() < 0.4, "some series are commuters', and most are marauders'"


def test_the_open_series_is_unsolved_and_around_its_home(folder, places, rows, readme):
    series = pd.read_csv(folder / "open_series.csv", parse_dates=["occurred_from", "occurred_to"])
    assert len(series) == len(series.merge(rows)) == 8
    assert not series.case_number.isin(pd.read_csv(folder / "solved_cases.csv").case_id).any()
    lon, lat = to_lon_lat(np.array([SERIES_HOME]))[0]
    assert f"{lon}, {lat}" in readme
    assert places(series.longitude, series.latitude).distance(places([lon], [lat])[0]).max() < 2500
