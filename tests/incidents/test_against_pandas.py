"""Random filters, counts and orders give what pandas gives, from a file and from a workspace."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
import shapely

from analytics import api
from analytics.analysis.context import Context
from analytics.core.conditions import Wording, conditions
from analytics.core.filter import WEEKDAYS, Filter
from analytics.errors import InputError
from analytics.incidents import run
from analytics.incidents.options import IncidentOptions
from analytics.store.catalogue import Catalogue
from analytics.store.filters import JSON
from analytics.store.incidents import selected
from analytics.store.workspaces import create_workspace
from tests.data.exports import add
from tests.incidents.town import CENTER, OFFENSES, export, passing

ROWS = export()


@pytest.fixture(scope="module", params=["file", "workspace"])
def whole(request, tmp_path_factory):
    if request.param == "file":
        return api.read(ROWS)
    workspace = create_workspace(Catalogue(tmp_path_factory.mktemp("town")), "Town")
    for cases in (slice(0, 450), slice(300, 700)):  # two exports that overlap
        add(workspace, ROWS[ROWS["case_number"].isin(ROWS["case_number"].unique()[cases])])
    return Context(workspace).incidents


def random_filter(rng, chance=0.22):
    def some(values, most=2):
        return tuple(rng.choice(values, rng.integers(1, most + 1), replace=False).tolist())

    def place():
        return tuple((CENTER + rng.uniform(-0.015, 0.015, 2)).round(5))

    def hours():
        return "-".join(f"{half // 2}:{half % 2 * 30:02}" for half in rng.choice(48, 2, replace=False))

    ring = shapely.convex_hull(shapely.multipoints([place() for _ in range(9)]))
    offered = [
        {"offenses": some(OFFENSES)},
        {"areas": some(["1", "2", "10"]), "geography": rng.choice([None, "ward"])},
        {"first": date(2024, 1, 1) + timedelta(int(rng.integers(50)))},
        {"last": date(2024, 4, 29) - timedelta(int(rng.integers(30)))},
        {"last_days": rng.integers(40, 100)},
        {"hours": [hours() for _ in range(rng.integers(1, 3))]},
        {"weekdays": some(list(WEEKDAYS), 4)},
        {"any_part": True},
        {"any_part": True},
        {"where": [("premise", v) for v in some(["street", "HOME", "Shop, large", "50% off_sale", ""], 3)]},
        {"where": [("loss", v) for v in some(["0", "12.5", "25.0", ""], 3)] + [("premise", "street")]},
        {
            "between": [
                some([("loss", "100", "300"), ("loss", "", "250"), ("closed", "2024-06-10", "")], 1)[0]
            ]
        },
        {"text": some(["red truck", '"red truck"', "KNIFE", "oak 1", "%", "it's", "f_s"])},
        {"near": [place() for _ in range(rng.integers(1, 3))], "radius_m": rng.uniform(600, 2_000)},
        {"inside": [ring.difference(shapely.Point(place()).buffer(0.004)).wkt]},
    ]
    return Filter.of(
        {name: value for each in offered if rng.random() < chance for name, value in each.items()}
    )


def cases_of(incidents):
    return sorted(incidents.rows(["@case"])["k0"].to_pylist())


@pytest.mark.parametrize("seed", range(4))
def test_a_filter_keeps_the_rows_that_pandas_keeps(whole, seed):
    rng, some = np.random.default_rng(seed), 0
    for _ in range(15):
        filter = random_filter(rng)
        found, wanted = selected(whole, filter), ROWS["case_number"][passing(ROWS, filter, whole.period()[1])]
        assert cases_of(found) == sorted(wanted), filter
        assert found.summary().incidents == wanted.nunique(), filter
        assert JSON.validate_json(JSON.dump_json(filter)) == filter
        some += len(wanted) > 0
    assert some > 8


@pytest.mark.parametrize("seed", range(2))
def test_two_filters_together_keep_what_both_keep(whole, seed):
    rng, last_day = np.random.default_rng(seed), whole.period()[1]
    for _ in range(15):
        first, second = random_filter(rng, 0.15), random_filter(rng, 0.15)
        # Areas without a geography are of the one in force.
        meant = replace(second, geography=second.geography or first.geography)
        wanted = ROWS["case_number"][passing(ROWS, first, last_day) & passing(ROWS, meant, last_day)]
        assert cases_of(selected(selected(whole, first), second)) == sorted(wanted), (first, second)


def test_removing_conditions_one_by_one_only_ever_widens_and_ends_with_everything(whole):
    rng = np.random.default_rng(7)
    for _ in range(5):
        filter, count = (
            random_filter(rng, 0.3).narrowed(random_filter(rng, 0.3).without("geography", "areas")),
            0,
        )
        while found := conditions(filter, Wording()):
            filter = found[rng.integers(len(found))].rest
            assert count <= (count := selected(whole, filter).summary().incidents)
        assert count in (0, 700) and selected(whole, filter).summary().incidents == 700


def test_counts_and_their_totals_equal_a_group_by(whole):
    start, rng = pd.to_datetime(ROWS["occurred_from"], format="mixed"), np.random.default_rng(3)
    values = pd.DataFrame(
        {
            "hour": start.dt.hour.astype("Int64").where(ROWS["occurred_from"].str.len() > 10),
            "weekday": start.dt.day_name(),
            "week": start.dt.to_period("W").dt.start_time.dt.strftime("%Y-%m-%d"),
            "month": start.dt.strftime("%Y-%m"),
            "area": ROWS["beat"],
            "loss": ROWS["loss"].map("{:g}".format, na_action="ignore"),
            **{name: ROWS[name] for name in ("offense", "premise", "ward", "closed")},
        }
    ).astype("string")
    values = values.fillna("").apply(lambda column: column.str.lower())
    for by, across in zip(values, np.roll(values.columns, 3), strict=True):
        filter = random_filter(rng, 0.1).without("geography", "areas")
        kept = passing(ROWS, filter, whole.period()[1])
        found, cases = run.tally(selected(whole, filter), by, str(across)), ROWS["case_number"][kept]
        for counts, keys in (
            (found.down, [by]),
            (found.along, [across]),
            (found.cells.stack(), [by, across]),
        ):
            ours = counts[counts > 0].rename(str.lower).to_dict()
            assert (
                ours
                == cases.groupby(
                    [values[key][kept] for key in keys] if len(keys) > 1 else values[keys[0]][kept]
                )
                .nunique()
                .to_dict()
            )
        assert found.total == cases.nunique()


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("column", ["area", "ward", "address"])
def test_pages_list_each_incident_once_with_numbers_in_their_order(whole, column, descending):
    options, chosen = (
        IncidentOptions(sort=column, descending=descending, show=("case", column)),
        whole.but(offenses=["Theft"]),
    )
    pages = pd.concat(run.block(chosen, options, number) for number in range(6))
    assert sorted(pages["@case"]) == sorted(ROWS["case_number"][ROWS["offense"] == "Theft"].unique())
    numbers = pages[whole.source.column(column).key].astype(str).str.extract(r"(\d+)")[0].astype(int)
    assert list(numbers) == sorted(numbers, reverse=descending)


def test_an_empty_result_names_the_condition_that_emptied_it(whole):
    found = selected(whole, Filter(offenses=("Theft",), text=("bazooka",), hours=("22-6",)))
    left = selected(whole, found.filter.without("text")).summary().incidents
    with pytest.raises(InputError, match=f"“with “bazooka”” leaves none of the {left} that pass"):
        found.require_any()
