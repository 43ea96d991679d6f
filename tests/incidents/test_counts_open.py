"""Every count opens exactly its incidents."""

from dataclasses import replace

import pandas as pd
import pytest

from analytics.analysis.context import Context
from analytics.core.filter import Filter
from analytics.forecast import findings as forecast
from analytics.forecast.options import ForecastOptions, TrendOptions
from analytics.incidents import findings
from analytics.incidents.options import IncidentOptions
from analytics.overview import findings as overview
from analytics.overview.options import OverviewOptions
from tests.data.exports import add
from tests.incidents.town import export

FILTERS = [
    Filter(),
    Filter(
        offenses=("Burglary", "Vandalism", "Theft from vehicle"), geography="district", areas=("1", "3"), last_days=400,
        hours=("18-7",), where=(("premise", "Street"), ("premise", "Residence")), text=("e",),
        inside=("POLYGON ((-101.56 42.36, -101.45 42.36, -101.5 42.45, -101.56 42.36))",),
    ),
]  # fmt: skip


@pytest.fixture(params=FILTERS, ids=["no filter", "a long filter"])
def context(request, sample):
    return Context(sample, request.param)


def count(context, filter):
    return replace(context, filter=filter).incidents.summary().incidents


def check_cells(context, found, columns, step=1):
    cells = [(row, column) for row in range(len(found.table)) for column in columns][::step]
    assert len(cells) > 2
    for row, column in cells:
        assert count(context, found.behind.cell(row, column)) == found.table[column].iloc[row], (row, column)


def test_figures_periods_and_weeks(context):
    found = overview.headline(context, OverviewOptions())
    assert [f"{count(context, each):,}" for each in found.behind.figures] == [
        value for _, value in found.figures
    ]
    found = overview.table(context, OverviewOptions(by="both"))
    counts = [name for name, heading in found.look.columns.items() if not heading.form]
    check_cells(context, found, counts, step=len(found.table) // 3 | 1)
    assert found.behind.cell(1, "Offense") is None
    found = overview.weekly(context, OverviewOptions())
    for at in (0, 7, -1):
        assert count(context, found.behind.mark(at)) == found.charts[0].data["Incidents"].iloc[at]


def test_repeat_places_squares_and_boxes(context):
    check_cells(context, overview.repeats(context, OverviewOptions()), ["Incidents"], step=7)
    found = overview.rise_and_fall(context, OverviewOptions(compare_days=180))
    tips = found.map.layers[0].tips[:4]
    assert tips and [f"{count(context, found.behind.feature(0, at)):,}" for at in range(len(tips))] == [
        tip.split()[-1] for tip in tips
    ]
    found = forecast.hot_spots(context, ForecastOptions(method="count", boxes=5, windows=1))
    check_cells(context, found, ["Past incidents"])


def test_an_hours_cell_opens_the_incidents_that_may_have_happened_in_it(context):
    found = overview.day_and_hour(context, OverviewOptions())
    at, cells = 5 * 24 + 2, found.charts[0].data
    opened = replace(context, filter=found.behind.mark(at))
    assert tuple(cells.loc[at, ["Day", "Hour"]]) == ("Saturday", 2)
    assert (
        overview.day_and_hour(opened, OverviewOptions()).charts[0].data["Incidents"][at]
        == cells["Incidents"][at]
        > 0
    )
    assert opened.incidents.summary().incidents < context.incidents.summary().incidents / 3


@pytest.mark.parametrize(
    ("by", "across"), [("weapon", None), ("hour", "area"), ("offense", "premise"), ("month", "beats.geojson")]
)
def test_a_table_of_counts_and_its_chart(context, by, across):
    found = findings.counts(context, IncidentOptions(by=by, across=across))
    columns = found.table.select_dtypes("Int64")
    check_cells(context, found, columns, step=columns.size // 9 + 1)
    last = len(found.table) - 1
    assert (
        count(context, found.behind.cell(last, columns.columns[-1])) == context.incidents.summary().incidents
    )
    assert count(context, found.behind.mark(1)) == found.charts[0].data["Incidents"][1]


def test_an_areas_row_opens_its_incidents(context):
    found = forecast.area_trends(context, TrendOptions())
    name = found.table["Area"].iloc[1]
    assert replace(context, filter=found.behind.cell(1, "Area")).incidents.area_names() == [name]


def test_blanks_and_an_address_that_names_two_places(workspace):
    rows = export().drop_duplicates("case_number")
    rows.loc[rows.index % 7 == 0, ["offense", "beat"]] = None
    twice = pd.DataFrame(
        {
            "address": "Oak St",
            "longitude": [-90.21, -90.24] * 9,
            "latitude": 38.62,
            "occurred_from": "2024-04-01",
        }
    )
    add(workspace, pd.concat([rows, twice.assign(case_number=[f"25-{n:05}" for n in range(18)])]))
    context = Context(workspace)
    found = overview.table(context, OverviewOptions(by="both"))
    assert "(no offense)" in set(found.table["Offense"])
    check_cells(context, found, ["28 days"])
    assert list(overview.table(context, OverviewOptions(by="area")).table["Area"][1:5]) == [
        "1",
        "2",
        "10",
        "21",
    ]
    found = overview.repeats(context, OverviewOptions())
    assert list(found.table["Address"][:2]) == ["Oak St"] * 2
    check_cells(context, found, ["Incidents"], step=9)
