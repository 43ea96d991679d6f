"""`beatlens incidents`, its Python function, and the filter on the other commands."""

import io
from datetime import date, datetime

import geopandas as gpd
import openpyxl
import pandas as pd
import pytest
import shapely

from analytics import api
from analytics.core.filter import Filter
from analytics.errors import InputError
from analytics.render import workbook
from analytics.store.datasets.rules import set_groups
from analytics.store.filters import save_filter
from analytics.store.layers import add_layer
from tests.data.exports import NAME, add, halves
from tests.helpers import SAMPLE
from tests.incidents.town import export

INCIDENTS, ROWS = SAMPLE / "incidents.csv.gz", export()
ODD = ["=1+1", "007", "<r>a</r>", "http://example.invalid/x", "'); DROP TABLE stored; --", "$f1 {0}", "a=b"]


@pytest.fixture
def file(tmp_path):
    ROWS.to_csv(tmp_path / "town.csv", index=False)
    return tmp_path / "town.csv"


def test_the_sergeants_request_on_the_sample(beatlens):
    asked = "--offense robbery --where premise=street --radius 304.8 --weekday sat --weekday Sunday --hours 10pm-6am"
    found = beatlens(
        "incidents",
        INCIDENTS,
        *asked.split(),
        "--near",
        "463 raven ln.",
        "--last-days=60",
        "--text=knife",
        "--json",
    ).json
    assert found["incidents"] == 2
    assert found["filter"] == (
        "Robbery, Oct 16 to Dec 14, 2025; on Saturday or Sunday; 22:00 to 06:00; premise is street; with “knife”; "
        "within 304.8 m of 463 raven ln."
    )


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("--where premis=Home", "no column or layer “premis”. The nearest are: premise"),
        ("--by Wart", "The nearest are: ward"),
        ("--where premise=Hom", "“premise” has no value “Hom”. The nearest are: Home"),
        ("--where premise=Home --where premise=Hom", "no value “Hom”"),
        ("--where loss=lots", "“loss” has no value “lots”"),
        ("--area 11", "no area “11”"),
        ("--geography wards", "nearest are: ward"),
        ("--between loss=a..b", "takes numbers, not “a”"),
        ("--between closed=6/1/24..", "takes dates such as"),
        ("--between loss=..", "needs at least one end"),
        ("--where premise", "COLUMN=VALUE"),
        ("--hours 25-3", "such as 22-6"),
        ("--hours 6-6", "such as 22-6"),
        ("--weekday funday", "Choose from mon"),
        ("--near=-90.2,38.6", "Use --radius"),
        ("--radius 40", "Use --near"),
        ("--near=38.6,-190.2 --radius 9", "longitude first"),
        ("--near=38.6,-89.9 --radius 9", "longitude first"),
        ("--near Oak --radius 9", "The nearest addresses are:"),
        ("--near 7OakSt --radius 9", "several places"),
        ("--inside nowhere.geojson", "no file nowhere.geojson"),
        (f"--inside {SAMPLE / 'factors.csv'}", "has no polygon"),
        ("--from 2024-03-02 --to 2024-03-01", "is after the last"),
        ("--across ward", "Use --by"),
        ("--out rows.txt", "End it in .xlsx"),
        ("--workspace Town", "either an incident file or --workspace"),
        ("--saved Nights", "parts of a workspace"),
    ],
)
def test_bad_input_gets_its_cause(beatlens, file, asked, said):
    done = beatlens("incidents", file, *asked.split())
    assert done.code == 2 and said in done.err


def test_an_empty_result_is_an_answer_with_its_reason(beatlens, file, tmp_path):
    found = beatlens(
        "incidents", file, "--text=bazooka", "--by=ward", "--out", tmp_path / "o.csv", "--json"
    ).json
    assert (found["incidents"], found["by"]) == (
        0,
        {},
    ) and "“with “bazooka”” leaves none of the 700" in found["emptied"]
    assert set(ROWS) <= set(pd.read_csv(tmp_path / "o.csv"))


def test_users_text_stays_text_in_queries_and_files(beatlens, tmp_path):
    header = 'a "b"=c; --'
    rows = (
        ROWS.drop_duplicates("case_number")
        .head(len(ODD))
        .assign(**{header: ODD, "geometry": "x", "Hour": "own"})
    )
    rows.to_csv(file := tmp_path / "odd.csv", index=False)
    for value in ODD:
        assert beatlens("incidents", file, f"--where={header}={value}", "--json").json["incidents"] == 1
    assert beatlens("incidents", file, "--text", ODD[4], "--by", header, "--json").json["by"] == {ODD[4]: 1}
    assert beatlens("incidents", file, "--by=hour", "--json").json["by"] == {"own": len(ODD)}

    for extension in ("xlsx", "csv", "geojson", "gpkg", "shp", "mif"):
        assert beatlens("incidents", file, "--sort=case", "--out", tmp_path / f"out.{extension}").code == 0
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    cells = {column[0].value: column[1:] for column in book["Incidents"].columns}
    assert [(str(cell.value), cell.data_type, cell.hyperlink) for cell in cells[header]] == [
        (t, "s", None) for t in ODD
    ]
    assert cells["occurred_from"][0].value == datetime.fromisoformat(rows["occurred_from"].iloc[0])
    assert {cell.data_type for cell in cells["ward"]} == {"n"} and book["About"]["B1"].value.startswith(
        "All offenses"
    )
    assert pd.read_csv(tmp_path / "out.csv")[header][0] == "'=1+1"
    for extension in ("geojson", "gpkg"):
        layer = gpd.read_file(tmp_path / f"out.{extension}")
        assert list(layer[header]) == ODD and layer.geometry.x.tolist() == pytest.approx(
            rows["longitude"].tolist(), nan_ok=True
        )


def test_excel_marks_what_it_cannot_hold_and_refuses_too_many_rows(monkeypatch):
    table = pd.DataFrame({"day": [date(1899, 5, 1), date(2024, 2, 29)], "text": ["x" * 40_000, None]})
    (_, old, new) = openpyxl.load_workbook(io.BytesIO(workbook.workbook_bytes({"A": table}, {})))["A"].values
    assert (old[0], new[0]) == ("1899-05-01", datetime(2024, 2, 29)) and old[1] == "x" * 32_766 + "…"
    monkeypatch.setattr(workbook, "MOST_ROWS", 1)
    with pytest.raises(InputError, match="take a CSV"):
        workbook.workbook_bytes({"A": table}, {})


def test_a_workspace_gives_every_column_its_groups_its_layers_and_its_saved_filters(beatlens, town, tmp_path):
    def count(*asked):
        return beatlens("incidents", "--workspace", "test", *asked, "--json").json

    add_layer(town, "areas", "Sides", halves(), "beat")
    set_groups(town, NAME, {"Theft": "Property", "Burglary": "Property"})
    cases, west = ROWS.drop_duplicates("case_number"), ROWS["longitude"] <= -90.225
    assert count("--by=sides")["by"] == {
        "East": (cases["longitude"] > -90.225).sum(),
        "West": west[cases.index].sum(),
    }
    assert (
        list(count("--by=area")["by"]) == ["1", "2", "10", "21"] and "Property" in count("--by=offense")["by"]
    )
    save_filter(town, "West side", Filter(geography="layer:Sides", areas=("West",), offenses=("Theft",)))
    found = count("--saved=west SIDE", "--geography=ward", "--area=3", "--out", tmp_path / "rows.csv")
    wanted = ROWS[west & (ROWS["ward"] == 3) & ROWS["offense"].isin(["Theft", "Burglary"])]
    assert found["filter"].startswith("Property in ward 3") and found["filter"].endswith("Sides is West")
    written = pd.read_csv(tmp_path / "rows.csv")
    assert sorted(zip(written["case_number"], written["offense"], strict=True)) == sorted(
        zip(wanted["case_number"], wanted["offense"], strict=True)
    )
    assert set(written["Sides"]) == {"West"} and set(written["Offense (2)"]) == {"Property"}
    assert "nearest are: West side" in beatlens("incidents", "--workspace=test", "--saved=west").err


def test_a_saved_filter_whose_column_has_gone_says_so(beatlens, town):
    save_filter(town, "Homes", Filter(where=(("premise", "Home"),)))
    add(town, ROWS.head(50), drop=("premise",))
    done = beatlens("incidents", "--workspace=test", "--saved=Homes")
    assert done.code == 2 and "no column or layer “premise”" in done.err


def test_a_column_that_only_later_exports_have_is_no_rise(workspace):
    from analytics.analysis.context import Context
    from analytics.overview import findings
    from analytics.overview.options import OverviewOptions

    late = ROWS["occurred_from"] >= "2024-04-01"
    add(workspace, ROWS[~late].drop(columns=["premise", "notes"]))
    add(workspace, ROWS[late])
    for filter in (Filter(where=(("premise", "street"),)), Filter(text=("knife",))):
        found = findings.headline(Context(workspace, filter), OverviewOptions())
        assert (
            "rise" not in found.sentence and "is filled only for Apr 1 to Apr 29, 2024" in found.warnings[0]
        )


@pytest.mark.parametrize(
    "command",
    ["inspect", "overview", "forecast", "backtest", "repeats", "trend", "profile", "describe", "brief"],
)
def test_every_command_on_incidents_takes_the_filter(beatlens, file, tmp_path, command):
    more = {
        "brief": ["--out", tmp_path / "b.html"],
        "forecast": ["--method=count"],
        "backtest": ["--method=count"],
    }
    asked = [command, file, *more.get(command, ()), "--json"]
    assert "no value “Boat”" in beatlens(*asked, "--where=premise=Boat").err
    narrow = beatlens(*asked, "--where=premise=street", "--hours=0-23").json
    if command == "brief":
        assert "premise is street" in (tmp_path / "b.html").read_text(encoding="utf-8")
    else:
        assert narrow != beatlens(*asked, "--where=premise=home").json


def test_a_workspaces_forecast_is_its_pages_and_its_briefing_takes_the_filter(beatlens, city, tmp_path):
    asked = ["--offense=robbery", "--method=count", "--windows=1", "--json"]
    stored = beatlens("forecast", "--workspace=test", *asked).json
    assert (
        stored["sentence"]
        == beatlens("forecast", INCIDENTS, "--boundary", SAMPLE / "boundary.geojson", *asked).json["sentence"]
    )
    assert (
        beatlens("forecast", "--workspace=test", "--where=district=1", *asked).json["area_km2"]
        < stored["area_km2"] / 2
    )
    assert len(beatlens("trend", "--workspace=test", "--geography=district", "--json").json["areas"]) == 4
    assert (
        beatlens(
            "brief",
            "--workspace=test",
            "--where=weapon=knife",
            "--last-days=300",
            "--out",
            tmp_path / "b.html",
        ).code
        == 0
    )
    html = (tmp_path / "b.html").read_text(encoding="utf-8")
    assert html.count("Feb 18 to Dec 14, 2025; weapon is knife") == html.count("<section>") == 7


def test_python_takes_mappings_points_and_shapes(tmp_path):
    box, cases = shapely.box(-90.23, 38.62, -90.21, 38.64), ROWS.drop_duplicates("case_number")
    inside = shapely.contains_xy(box, cases["longitude"], cases["latitude"]).sum()
    layer = gpd.GeoDataFrame(geometry=[box], crs=4326)
    layer.to_file(tmp_path / "box.geojson")
    for shape in (box, layer.to_crs(3857), tmp_path / "box.geojson", box.wkt):
        assert api.incidents(ROWS, inside=shape).result.summary().incidents == inside
    found = api.incidents(
        ROWS, where={"ward": [1, 2], "premise": None}, between={"loss": (100, None)}, show=["case", "loss"]
    )
    wanted = ROWS[ROWS["ward"].isin([1, 2]) & ROWS["premise"].isna() & (ROWS["loss"] >= 100)]
    assert sorted(found.table["Case"]) == sorted(wanted["case_number"]) and list(found.table) == [
        "Case",
        "loss",
    ]
    assert (
        api.incidents(ROWS, near=ROWS.loc[0, ["longitude", "latitude"]].tolist(), radius_m=1)
        .table["case_number"]
        .nunique()
        == 1
    )
    assert api.incidents(ROWS, by="area", across="weekday").table.iloc[-1, -1] == 700
    homes = api.incidents(ROWS, where={"premise": "home"}).result
    assert 0 < api.day_and_hour(homes, weekdays="sat").table.to_numpy().sum() < homes.summary().incidents / 4
