import io
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from analytics import api
from analytics.analysis.context import Context
from analytics.errors import InputError
from analytics.overview import findings
from analytics.overview.methods.offenses import ordered
from analytics.overview.options import OverviewOptions
from analytics.reading import ReadOptions, read_incidents
from analytics.store.datasets import add_export
from tests.helpers import labeled
from tests.overview.test_changes import daily, of

SUBTOTALS = {
    "Robbery": "violent",
    "Murder": "violent",
    "Burglary": "property",
    "Theft": "property",
    "Noise": "other",
}
LAST_DAYS = [
    "2024-02-29",
    "2024-03-01",
    "2025-02-28",
    "2023-12-31",
    "2024-01-01",
    "2025-01-03",
    "2024-12-31",
    "2021-01-02",
]


def random_rows(rng, last):
    """A fifth of the incidents have a second offense, which may be the same again. Many lie at a day's very edge."""
    days = pd.date_range(end=last, periods=2_250)
    when = days.repeat(1 + rng.poisson(2, len(days)))
    when += pd.to_timedelta(rng.choice([0, 700, 1439], len(when)), "min")
    rows = pd.DataFrame({"case_number": [f"C-{7 * n:06}" for n in range(len(when))], "date": when})
    rows["beat"] = rng.choice(["A", "B", "C", None], len(rows), p=[0.5, 0.3, 0.15, 0.05])
    rows = pd.concat([rows, rows.sample(frac=0.2, random_state=rng)])
    return rows.assign(offense=rng.choice(list(SUBTOTALS), len(rows), p=[0.2, 0.1, 0.2, 0.35, 0.15]))


def spans_of(last, against):
    """Each period's days now, in the period that it is compared with, and in the five years before."""

    def year(back):
        day = 28 if (last.month, last.day) == (2, 29) and (last.year - back) % 4 else last.day
        return date(last.year - back, 1, 1), date(last.year - back, last.month, day)

    def days(count, back):
        return last - timedelta(back + count - 1), last - timedelta(back)

    return {
        f"{n} days": [
            days(n, 0),
            days(n, n if against == "before" else 364),
            *(days(n, 364 * k) for k in range(1, 6)),
        ]
        for n in (7, 28)
    } | {"Year to date": [year(0), year(1), *map(year, range(1, 6))]}


def count(rows, area, offense, span):
    return len(
        {
            case
            for case, day, beat, own in rows
            if span[0] <= day <= span[1]
            and area in ("All", beat)
            and offense in ("All", own, f"All {SUBTOTALS[own]}")
        }
    )


@pytest.mark.parametrize("seed", range(len(LAST_DAYS)))
def test_every_cell_equals_an_independent_count(seed, tmp_path):
    rng, last = np.random.default_rng(seed), date.fromisoformat(LAST_DAYS[seed])
    rows, against = random_rows(rng, last), ("before", "last-year")[seed % 2]
    week_ends = [None, None, None, "sun", "wed"][seed % 5]
    while week_ends and f"{last:%a}".lower() != week_ends:
        last -= timedelta(1)
    incidents = api.read(rows.astype({"date": str}))
    plain = list(
        zip(
            rows["case_number"],
            rows["date"].dt.date,
            rows["beat"].fillna("(no area)"),
            rows["offense"],
            strict=True,
        )
    )
    spans = spans_of(last, against)
    within = {
        span: [row for row in plain if span[0] <= row[1] <= span[1]] for own in spans.values() for span in own
    }

    def expected(area, offense):
        for own in spans.values():
            now, before, *years = (count(within[span], area, offense, span) for span in own)
            percent = pytest.approx(100 * (now - before) / before) if before else None
            yield from (now, before, now - before, percent, f"{min(years):,}–{max(years):,}")

    asked = {"against": against, "week_ends": week_ends}
    for by, length in (("offense", 9), ("area", 5), ("both", 30)):
        table = api.compstat(incidents, by=by, **asked).table.astype(object)
        assert len(table) >= length
        for row in table.where(table.notna(), None).to_dict("records"):
            labels = row.pop("Area", "All"), row.pop("Offense", "All")
            assert list(row.values()) == list(expected(*labels)), labels

    api.compstat(incidents, tmp_path / "sheet.xlsx", **asked)
    book = openpyxl.load_workbook(tmp_path / "sheet.xlsx")
    assert book.sheetnames == ["All areas", "By area", "A", "B", "C", "(no area)"]
    for tab in book:
        for label, *cells in (
            row for row in tab.iter_rows(min_row=6, values_only=True) if row[1] is not None
        ):
            cells[3::5] = [share and 100 * share for share in cells[3::5]]
            labels = {"All areas": ("All", label), "By area": (label, "All")}.get(
                tab.title, (tab.title, label)
            )
            assert cells == list(expected(*labels)), labels

    ends = sorted(last - timedelta(int(back)) for back in rng.choice(2_000, 4, replace=False))
    own = dict(zip(("against_from", "against_to", "period_from", "period_to"), ends, strict=True))
    for offense, *cells in api.compstat(incidents, **own).table.to_numpy():
        assert cells[:2] == [count(plain, "All", offense, span) for span in (ends[2:], ends[:2])]


@pytest.fixture(scope="module")
def year():
    steady = [
        daily("2024-01-01", "2024-06-30", each, offense, area)
        for offense, each in (("Theft", 10), ("Robbery", 1))
        for area in "AB"
    ]
    return [*steady, daily("2024-01-01", "2024-06-30", 1, "Arson", "A")[::7]]


def test_a_change_beyond_chance_stands_out_and_a_percent_of_tiny_counts_does_not(year):
    more = daily("2024-06-24", "2024-06-30", 8), daily("2024-06-29", "2024-06-30", 1, "Arson")
    sheet = api.compstat(of(*year, *more)).result
    texts, marks = (
        each.set_axis(sheet.table["Offense"]) for each in (sheet.look.texts(sheet.table), sheet.look.marks)
    )
    week = ["Change, 7 days", "Percent, 7 days"]
    assert (list(texts.loc["Theft", week]), list(marks.loc["Theft", week])) == (
        ["▲ +56", "+40%"],
        ["rise", "rise"],
    )
    assert (list(texts.loc["Arson", week]), list(marks.loc["Arson", week])) == (
        ["+2", "+200%"],
        ["", "faint"],
    )


def test_a_longer_period_is_no_rise(year):
    dates = {"period_from": "2024-04-01", "against_from": "2024-01-01", "against_to": "2024-01-31"}
    found = api.compstat(of(*year), **dates)
    assert found.table["Change, Period"][0] > 1_000 and "rise" not in found.result.look.marks.to_numpy()
    assert "One period has 91 days and the other 31" in found.warnings[0]


@pytest.mark.parametrize(
    ("dates", "reason"),
    [
        ({"period_from": "2024-06-01", "period_to": "2024-07-05"}, "and not Jun 1 to Jul 5, 2024"),
        ({"period_from": "2024-02-01"}, "and not Sep 3, 2023 to Jan 31, 2024"),
        ({"period_from": "2024-06-01", "period_to": "2024-05-01"}, "end before that"),
        ({"against_from": "2024-06-01"}, "needs its first day"),
        ({"period_from": "2024-06-01", "against_from": "9999-12-30"}, "and not Dec 30, 9999"),
    ],
)
def test_a_period_that_the_data_does_not_cover_gets_its_reason(year, dates, reason):
    with pytest.raises(InputError, match=reason):
        api.compstat(of(*year), **dates)


def test_offenses_go_by_their_names_until_the_agency_orders_them(year):
    names = [
        *("Murder & Nonnegligent Manslaughter", "Rape", "Robbery", "BATTERY - AGGRAVATED", "Simple Assault"),
        *("Break and Enter", "MV THEFT", "Theft From Motor Vehicle", "Larceny", "Arson", "Vandalism"),
        *("Burglary tools", "Identity theft", "Negligent Manslaughter"),
    ]
    guessed = ordered(sorted(names))
    assert (
        list(guessed) == names
        and list(guessed.values()) == ["Violent"] * 5 + ["Property"] * 6 + ["Other"] * 3
    )
    old = daily("2022-01-01", "2023-12-31", 9), daily("2022-03-01", "2022-03-01", 1, "Murder")
    order = ["ARSON=violent", "Murder=Violent", "Theft=other", "Piracy=other"]
    assert list(api.compstat(of(*year, *old), order=order).table["Offense"]) == [
        *("All", "All violent", "Arson", "Murder", "Robbery", "All other", "Theft")
    ]


def test_the_workspaces_order_and_week_serve_its_pages_and_commands(year, workspace, open_page, beatlens):
    add_export(workspace, "Town", read_incidents(pd.concat(year)), "town.csv")
    workspace.prefer(order=[["Arson", "Violent"]])
    app = open_page("overview", workspace, settings={"overview.part": "table"})
    labeled(app.selectbox, "Weeks end on").set_value("wed").run()
    found = beatlens("overview", "--workspace", "test", "--json").json
    assert found["sentence"].startswith("The week to Jun 26, 2024")
    assert [row["Offense"] for row in found["sheet"]][:3] == ["All", "All violent", "Arson"]
    assert findings.weekly(Context(workspace), OverviewOptions()).sentence.startswith("The week to Jun 26")


def test_users_text_stays_text_in_the_workbook(workspace):
    offenses, areas = (
        ["=1+1", "<r>x</r>", "http://example.com"],
        ["History", "a/b[1]:?", "a b 1", "'" + "x" * 40],
    )
    rows = pd.concat(
        daily("2024-01-01", "2024-02-29", 1, offense, area) for offense in offenses for area in areas
    )
    add_export(
        workspace,
        "Town",
        read_incidents(rows, ReadOptions(columns={"offense": "offense", "area": "beat"})),
        "town.csv",
    )
    workspace.prefer(agency="=HYPERLINK(1) &P")
    book = openpyxl.load_workbook(
        io.BytesIO(findings.table(Context(workspace), OverviewOptions()).downloads[0].build())
    )
    cells = [cell for tab in book for row in tab.iter_rows() for cell in row]
    assert len(book.sheetnames) == 6 and not [
        cell for cell in cells if cell.data_type == "f" or cell.hyperlink
    ]
    assert {*offenses, "=HYPERLINK(1) &P: CompStat sheet, History"} <= {cell.value for cell in cells}


def test_a_subtotal_does_not_give_a_withheld_count_back(year, workspace):
    rows = pd.concat([*year, daily("2024-01-01", "2024-06-30", 2, "Burglary")])
    add_export(workspace, "Town", read_incidents(rows), "town.csv")
    table = findings.table(Context(workspace, detail=False), OverviewOptions()).table.set_index("Offense")
    assert list(table["7 days"].dropna().index) == ["All", "All violent", "Robbery", "Theft"]


def headline(beatlens, tmp_path, *frames):
    pd.concat(frames).to_csv(tmp_path / "town.csv", index=False)
    return beatlens("overview", tmp_path / "town.csv", "--json").json["sentence"]


def test_the_headline_says_what_moved_where_and_whether_by_chance(year, beatlens, tmp_path):
    more = daily("2024-06-24", "2024-06-30", 4, "Theft", "B"), daily("2024-06-24", "2024-06-30", 3, "Robbery")
    assert headline(beatlens, tmp_path, *year, *more) == (
        "The week to Jun 30, 2024 had 204 incidents, against 155 the week before: a rise beyond chance. The largest "
        "change was in Theft, up from 140 to 168, most of all in B, from 70 to 98; that could be chance. One other "
        "change is clearly more than chance: Robbery in A rose from 7 to 28 in the week."
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_headline_never_misses_the_weeks_largest_change(seed, beatlens, tmp_path):
    rows = random_rows(np.random.default_rng(seed), "2024-06-30").query("date >= '2024-03-01'")
    week = (pd.Timestamp("2024-06-30") - rows["date"].dt.normalize()).dt.days // 7
    counts = rows.groupby([week, "offense"])["case_number"].nunique().unstack(fill_value=0)
    moves, said = (counts.loc[0] - counts.loc[1]).abs(), headline(beatlens, tmp_path, rows)
    assert said.split("largest change was in ")[1].split(",")[0] in moves[moves == moves.max()]
    assert said.count(". ") == 2
