"""The scan against brute force and SaTScan, and on towns with and without a pattern."""

from math import log
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from analytics import api
from analytics.errors import InputError
from analytics.patterns.methods import circles
from analytics.patterns.methods.scan import Scan
from analytics.patterns.views.sentences import crimes
from tests.helpers import SAMPLE, real_data
from tests.patterns.town import DAYS, LAST, apart_m, rows_at, series, town

QUICK = {"shuffles": 199}


def by_hand(xy, age, tried, windows):
    best, total = 0.0, len(xy)
    for center, radius_m in zip(tried.centers, tried.radii_m, strict=True):
        inside = np.hypot(*(xy - center).T) <= radius_m + 1e-6
        for days in windows:
            c, e = (inside & (age < days)).sum(), inside.sum() * (age < days).sum() / total
            if c > e and c >= 3:
                best = max(best, c * log(c / e) + (total - c) * log((total - c) / (total - e)))
    return best


@pytest.mark.parametrize(("count", "across_m"), [(150, 1500), (4000, 500)])
@pytest.mark.parametrize("seed", range(2))
def test_the_top_score_and_every_shuffles_are_those_of_brute_force(seed, count, across_m):
    """The dense town's counts pass 255."""
    rng, windows = np.random.default_rng(seed), [7, 28]
    xy, age = rng.uniform(0, across_m, (count, 2)), rng.integers(0, 90, count)
    tried = circles.spaced(xy, [150, 400])
    scan = Scan(age, tried.distinct(xy, 3), windows, 3)
    assert next(scan.ranked()).score == pytest.approx(by_hand(xy, age, tried, windows))

    # Six shuffles, again and again, so that later ones meet the short cut for low counts.
    shuffles = [rng.permutation(age) for _ in range(6)]
    picks = iter([np.argsort(each, kind="stable")[: (age < 28).sum()] for each in shuffles] * 50)
    largest = scan.by_chance(300, SimpleNamespace(choice=lambda *_, **__: next(picks)))
    assert largest == pytest.approx([by_hand(xy, each, tried, windows) for each in shuffles] * 50)


def test_with_its_settings_it_gives_satscans_clusters(beatlens, tmp_path):
    folder = real_data("satscan")
    cases = pd.read_csv(folder / "NYCfever.cas", sep=r"\s+", names=["zip", "count", "date"])
    places = pd.read_csv(folder / "NYCfever.geo", sep=r"\s+", names=["zip", "lat", "lon"])
    rows = cases.loc[cases.index.repeat(cases["count"])].merge(places)
    rows[["date", "lon", "lat"]].to_csv(file := tmp_path / "fever.csv", index=False)
    places.to_csv(centers := tmp_path / "places.csv", index=False)
    settings = "--largest-radius 3000 --longest-days 7 --fewest 2 --event 0 --shuffles 9999"
    found = beatlens("patterns", file, "--centers", centers, *settings.split(), "--json").json
    theirs = pd.read_csv(folder / "clusters.csv", parse_dates=["start", "end"])
    assert (found["alerts"], len(found["weaker"])) == ([], 2)
    for ours, their in zip(found["weaker"], theirs.itertuples(), strict=False):
        assert (ours["first"], ours["last"]) == (f"{their.start:%F}", f"{their.end:%F}")
        assert (ours["observed"], round(ours["expected"], 2)) == (their.observed, their.expected)
        # SaTScan stops shuffling once 50 shuffles have beaten a cluster, which gives its p this standard error.
        error = their.p_value * ((1 - their.p_value) / 50) ** 0.5
        assert ours["p"] == pytest.approx(their.p_value, abs=2 * error)
    top = found["weaker"][0]
    assert (top["lon"], top["lat"]) == pytest.approx((theirs.lon[0], theirs.lat[0]), abs=1e-6)


def test_a_planted_series_is_the_one_alert_and_its_figures_are_a_plain_count():
    rows = town(series())
    answer = api.patterns(rows)
    (alert,) = answer.result.alerts
    assert apart_m(alert) < 150 and alert.p < 0.01 and alert.span[1] == LAST.date()
    inside = api.incidents(rows, near=(alert.lon, alert.lat), radius_m=alert.radius_m).table
    recent = rows["date"] >= str(alert.span[0])
    assert set(alert.rows["id"]) == set(inside["case_number"]) & set(rows["case_number"][recent])
    assert alert.expected == pytest.approx(len(inside) * recent.mean())
    assert f"{len(alert.rows)} burglaries within" in answer.sentence and "in 10 days" in answer.sentence


def test_neither_the_order_of_the_rows_nor_later_ones_change_the_answer():
    rows, later = town(series()), rows_at((0, 0), np.arange(DAYS, DAYS + 60).repeat(5), name="L")
    mixed = pd.concat([rows, later]).sample(frac=1, random_state=0)
    cut = api.patterns(mixed, as_of=f"{LAST + pd.Timedelta(days=1):%F}", **QUICK).table
    pd.testing.assert_frame_equal(cut, api.patterns(rows, **QUICK).table)


def test_it_allows_for_the_number_of_offenses():
    """Scanned one by one at 5%, twelve offenses would raise an alert in 46% of these towns."""

    def cries_wolf(seed):
        parts = [town(count=120, offense=f"Kind {n}", seed=100 * seed + n) for n in range(12)]
        return bool(api.patterns(pd.concat(parts).drop(columns="case_number"), shuffles=99).result.alerts)

    assert sum(map(cries_wolf, range(20))) <= 3


@pytest.mark.parametrize(
    "planted",
    [
        rows_at((1000, 500), np.arange(DAYS), name="P"),
        town(count=200, days=7, seed=5).assign(
            date=f"{LAST - pd.Timedelta(days=2):%F} 10:00", case_number=None
        ),
        rows_at((1000, 500), [day for day in range(DAYS) if day % 7 >= 3 and day % 7 <= 5] * 3, name="P"),
    ],
    ids=["a place that is always busy", "a week that is busy everywhere", "a place that is busy on weekends"],
)
def test_what_is_usual_raises_no_alert(planted):
    answer = api.patterns(town(planted), **QUICK)
    assert answer.table.empty and answer.sentence.startswith("No alerts.")


@pytest.mark.parametrize(
    ("planted", "events", "doubt"),
    [
        (rows_at([(1000 + 9 * n, 500) for n in range(12)], [298] * 12, hours=2, name="P"), 1, "one event"),
        (
            rows_at([(1000 + 60 * n, 500) for n in range(9)], [297] * 9, hours=np.arange(9) + 20, name="P"),
            9,
            "one event",
        ),
        (
            rows_at(
                (1000, 500),
                range(292, 300),
                name="P",
                address=[f"10 {name} St" for name in ["Oak", "Elm", "Ash", "Fir"] * 2],
            ),
            8,
            "failed to geocode",
        ),
    ],
    ids=["a row of cars", "a night on several blocks", "failed geocodes"],
)
def test_a_false_series_is_folded_away_with_its_reason(planted, events, doubt):
    found = api.patterns(pd.concat([town().assign(address="1 Main St"), planted]), **QUICK).result
    (shown,) = (each for each in found.weaker if apart_m(each, (1100, 500)) < 400)
    assert not found.alerts and doubt in shown.doubt and shown.events == events


def test_a_shops_backlog_on_two_days_is_two_events():
    found = api.patterns(town(rows_at((1000, 500), [294, 298] * 8, name="P")), **QUICK).result
    assert not found.alerts and (len(found.weaker[0].rows), found.weaker[0].events) == (16, 2)


def test_what_police_look_for_is_scanned_only_when_it_is_chosen():
    rows = pd.concat([town(), town(series(offense="Drug violation"), offense="Drug violation", seed=2)])
    rows = rows.drop(columns="case_number")
    assert list(api.patterns(rows, **QUICK).result.skipped) == ["Drug violation"]
    assert list(api.patterns(rows, offenses="drug violation", **QUICK).table["offense"]) == ["Drug violation"]


def test_offenses_can_be_scanned_as_one():
    rows = town(series(offense=["Burglary", "Trespass", "Prowler"] * 2 + ["Theft"]))
    assert api.patterns(rows, **QUICK).table.empty
    assert list(api.patterns(rows, together=True, **QUICK).table["offense"]) == ["any offense"]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (town(days=60), "needs 84 days of history, and there are 60"),
        (town().assign(date=lambda rows: rows["date"].str[:7]), "only months"),
        (town().drop(columns="date"), "needs dates"),
        (town().drop(columns=["longitude", "latitude"]), "needs coordinates"),
        (town(series()).round(2), "few, widely spaced points"),
        (town().assign(longitude=-90.2, latitude=38.6), "few, widely spaced points"),
    ],
)
def test_data_that_cannot_be_scanned_gets_a_reason(beatlens, tmp_path, rows, said):
    rows.to_csv(file := tmp_path / "a.csv", index=False)
    done = beatlens("patterns", file, "--json")
    assert (done.code, done.out) == (2, "") and said in done.err


def test_an_offense_that_is_masked_or_newly_published_is_named_and_not_scanned():
    masked = town(series(offense="Rape"), offense="Rape", seed=2).round(2)
    young = town(count=300, offense="Fraud", seed=3).assign(
        date=rows_at((0, 0), np.arange(300) % 40 + 260)["date"]
    )
    found = api.patterns(pd.concat([town(), masked, young]).drop(columns="case_number"), **QUICK).result
    assert list(found.offenses) == ["Burglary"]
    assert "widely spaced" in found.skipped["Rape"] and "too short" in found.skipped["Fraud"]


def test_missing_days_and_old_data_are_told():
    rows = town(series(), count=6000)
    rows = rows[~rows["date"].between("2025-10-05", "2025-10-12")]
    said = " ".join(api.patterns(rows, as_of="2026-03-01", **QUICK).warnings)
    assert "missing for 7 days" in said and "ends on Oct 27, 2025" in said


def test_no_alerts_is_not_said_of_what_could_not_be_scanned():
    rows = town(series())
    lagging = rows.assign(longitude=rows["longitude"].where(rows["date"] < "2025-10-14"))
    assert "have no place and are not scanned" in api.patterns(lagging, **QUICK).warnings[0]
    stopped = pd.concat([rows, town(days=200, offense="Fraud", seed=3)]).drop(columns="case_number")
    with pytest.raises(InputError, match=r"nothing to scan.*Fraud, since .* no longer"):
        api.patterns(stopped, offenses="Fraud")


def test_the_record_counts_what_followed_each_alert():
    rows = town(series(days=range(262, 300)))
    found = api.track_record(rows, weeks=8).result
    assert list(found.weeks["alerts"]) == [0, 0, 0, 0, 1, 1, 1, 1]
    assert (found.weeks["new"].sum(), found.borne_out) == (1, 1)
    last = api.patterns(rows, as_of=found.weeks["week"].iloc[-1], **QUICK).result.alerts[0]
    there = api.incidents(rows, near=(last.lon, last.lat), radius_m=last.radius_m, last_days=7).table
    assert found.weeks["followed"].iloc[-1] == len(there) >= 7 and found.interval[0] > 5
    assert "raised no alert" in api.track_record(town(), weeks=2).sentence
    with pytest.raises(InputError, match="none to replay"):
        api.track_record(town(days=88))


def test_the_sample_has_its_spike_to_find(beatlens):
    first = beatlens("patterns", SAMPLE / "incidents.csv.gz", "--json").json["alerts"][0]
    assert (first["offense"], first["first"], first["p"]) == ("Theft from vehicle", "2025-11-17", 0.001)


@pytest.mark.parametrize(
    ("offense", "said"),
    [
        ("BURGLARY", "7 burglaries"),
        ("Theft from Vehicle", "7 thefts from vehicle"),
        ("Aggravated assault", "7 aggravated assaults"),
        ("MV THEFT", "7 MV thefts"),
        ("Theft - Other", "7 incidents of Theft - Other"),
        ("", "7 incidents"),
    ],
)
def test_offenses_are_counted_in_plain_words(offense, said):
    assert crimes(7, offense) == said
