"""Every registered finding, as a default viewer gets it, on data with one planted incident."""

import gzip
import io
import json
import re
import zipfile
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
import shapely

from analytics.analysis.context import Context
from analytics.analysis.recipes import Briefing, Entry
from analytics.briefing.views.files import html_of, pdf_of
from analytics.briefing.views.layout import layout
from analytics.core.filter import Filter
from analytics.errors import InputError, Withheld
from analytics.forecast.options import BacktestOptions, ForecastOptions, TrendOptions
from analytics.incidents.options import IncidentOptions
from analytics.overview.findings import day_and_hour, weekly
from analytics.overview.options import OverviewOptions
from analytics.places.options import StreetOptions
from analytics.reading import read_incidents, read_layer
from analytics.reading.nibrs import read_nibrs
from analytics.reading.trips import read_trips
from analytics.render.base_map import BaseMap
from analytics.render.deck import deck
from analytics.render.maps import Features
from analytics.store.catalogue import Catalogue
from analytics.store.datasets import add_export
from analytics.store.layers import add_layer
from analytics.store.nibrs import add_nibrs
from analytics.store.series import Crime, save_series
from analytics.store.trips import add_trips
from analytics.store.workspaces import create_workspace
from analytics.travel.options import TravelOptions
from tests.helpers import SAMPLE, all_analyses, pdf_pages

# Alone, beyond the city's southwest corner, at the quietest hour.
LON, LAT, WHEN, ADDRESS, CASE = -101.57731, 42.33417, "2025-12-09 04:37", "77 Planted Way", "ZQ-774411"
TRACES = re.compile(r"Planted|ZQ-774411|04:37|101\.577[23]|42\.334[12]|Kidnapping")

FILTERS = {
    "everything": Filter(dataset="City"),
    "a rare offense": Filter(dataset="City", offenses=("Arson",)),
    "one beat lately": Filter(dataset="City", areas=("B05",), last_days=28),
    "around the incident": Filter(
        dataset="City",
        near=(ADDRESS, f"{LON},{LAT}"),
        radius_m=6_000,
        text=("Planted", "window"),
        last_days=200,
    ),
    "the incident alone": Filter(
        dataset="City", offenses=("Arson",), first=date(2025, 12, 9), last=date(2025, 12, 9)
    ),
}
QUICK = ForecastOptions(windows=2)
# Options besides a finding's defaults. The first of each are quicker than those, and stand in for them.
OPTIONS = {
    OverviewOptions: [OverviewOptions(by=group) for group in ("offense", "area", "both")],
    IncidentOptions: [
        IncidentOptions(by=by, across=across)
        for by, across in [
            (None, None),
            ("hour", "weekday"),
            ("day", None),
            ("offense", "week"),
            ("address", None),
        ]
    ],
    ForecastOptions: [QUICK, replace(QUICK, method="count", boxes=400, cell_m=25)],
    BacktestOptions: [BacktestOptions(methods=("count", "kde"), windows=2)],
    StreetOptions: [StreetOptions(top=500, reach_m=500)],
    TrendOptions: [TrendOptions(), TrendOptions(cell_m=50)],
    TravelOptions: [
        TravelOptions(closed=("Orchard Rd",)),
        TravelOptions(model="observed", impedance="observed", closed=("Orchard Rd",)),
    ],
}
# Whole numbers under 5 that count no incidents. A new finding's are taken for counts until they are listed here.
NO_COUNTS = {
    *("rank", "rank by index", "hour", "officers", "size", "months reported", "days apart", "bands"),
    *("low", "high", "expected", "residual", "tolerance"),  # a model's figures
    *("x", "y", "x2", "y2", "position", "order", "stability"),  # a chart's layout, or a score
}
COUNTS = re.compile(r"incidents$|pairs|marked|^count$|observed|their victims|^past", re.I)
IN_WORDS = re.compile(
    r"(?<![\d.,–-])[0-4] (solved |external |past |earlier )?(incident|trip|crime|event|pair|case|row)s?\b(?! changed)"
    r"|(?<![\d.,])[0-4] (start|end|lie|inside|external)\b"
    r"|\b(had|against|From|From \d+ to) [0-4]\b(?![.,:]\d|%| days| on)"
)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    workspace = create_workspace(Catalogue(tmp_path_factory.mktemp("planted") / "data"), "Unit")
    rows = pd.read_csv(SAMPLE / "incidents.csv.gz", dtype=str)
    rows = rows[rows["occurred_from"] >= "2024-10"].reset_index(drop=True)
    rows.loc[rows.index[::200], "offense"] = "Arson"
    rows = rows[(rows["offense"] != "Arson") | (rows["occurred_from"] < "2025-11-20")]
    one = {"case_number": CASE, "occurred_from": WHEN, "address": ADDRESS, "longitude": LON, "latitude": LAT}
    extra = pd.DataFrame([one | {"offense": offense, "beat": "B05"} for offense in ("Arson", "Kidnapping")])
    add_export(workspace, "City", read_incidents(pd.concat([rows, extra.astype(str)])), "city.csv")
    trips = pd.read_csv(SAMPLE / "solved_cases.csv")
    trip = trips[:1].assign(case_id=CASE, crime_lon=LON, crime_lat=LAT, offender_id="Planted")
    add_trips(workspace, "solved", read_trips(pd.concat([trips[:600], trip])))
    add_layer(workspace, "streets", "streets", read_layer(SAMPLE / "streets.geojson"), "name")
    add_layer(workspace, "factors", "factors", read_layer(SAMPLE / "factors.csv"), "factor")
    save_series(
        workspace, "Series", tuple(Crime(LON + step / 100, LAT, CASE, address=ADDRESS) for step in range(4))
    )
    add_nibrs(workspace, read_nibrs([SAMPLE / "nibrs_synthetic.zip"]))
    return workspace


def small_counts(table):
    for name, column in table.select_dtypes("number").items():
        values = column.dropna().astype(float)
        if str(name).startswith(("Change, ", "Percent, ")):  # between two counts that are shown
            continue
        is_count = COUNTS.search(str(name)) and "expected" not in str(name).lower()
        if is_count or (
            str(name).lower() not in NO_COUNTS and (values % 1 == 0).all() and values.nunique() > 2
        ):
            yield from (
                f"{name}: {value}" for value in values[(values > 0) & (values < 5)][:1] if "%" not in name
            )


def files_of(download):
    content = download.build()
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return {download.filename: content}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def leaks(finding, units):
    """What a finding shows of the planted incident, or of any count under 5."""
    prose = [finding.selection, finding.sentence, *finding.warnings, *finding.notes]
    prose += [
        f"{label} had {value}" for label, value in finding.figures if re.search("days|date|rips|reach", label)
    ]
    sent, tables, found = [], [] if finding.table is None else [finding.table], []
    for chart in finding.charts:
        tables += map(pd.DataFrame, chart.to_dict()["datasets"].values())
    for download in finding.downloads:
        sent.append(download.filename)
        if download.filename.startswith("compstat"):
            tabs = pd.read_excel(io.BytesIO(download.build()), None, header=4, engine="openpyxl").values()
            tables += [
                tab.filter(regex=r"[a-z]\s\d|^\d{4}")
                .apply(pd.to_numeric, errors="coerce")
                .add_suffix(" incidents")
                for tab in tabs
            ]
        for name, content in files_of(download).items():
            sent.append(content.decode("latin-1"))
            if name.endswith(".csv"):
                tables.append(pd.read_csv(io.BytesIO(content)))
            elif name.endswith(".geojson"):
                tables.append(
                    pd.DataFrame(feature["properties"] for feature in json.loads(content)["features"])
                )
    if finding.map and finding.map.drawn():
        sent.append(deck(finding.map, units, "").to_json() + str(finding.map.labels()))
        for layer in finding.map.drawn():
            if isinstance(layer, Features):
                prose += layer.tips or []
                near = layer.geometry[shapely.dwithin(layer.geometry, shapely.Point(LON, LAT), 0.002)]
                # A county holds every place, and so marks none.
                found += [f"{layer.title} marks the place"] * bool((shapely.area(near) < 0.01).any())
            elif isinstance(layer, BaseMap):
                sent.append(gzip.decompress(layer.packed).decode())
            else:
                cell = layer.grid.cells(layer.grid.projection.to_meters(LON, LAT))[0]
                found += [f"{layer.title} shades the place"] * bool(cell >= 0 and layer.values.ravel()[cell])
                found += [f"{layer.title} is too fine"] * (layer.grid.cell_m < 250)
                tables.append(pd.DataFrame({"incidents": layer.values.ravel()}))
    found += [
        match[0] for text in (*prose, *sent, *(t.to_csv() for t in tables)) if (match := TRACES.search(text))
    ]
    found += [text for text in prose if IN_WORDS.search(text)]
    return found + [count for table in tables for count in small_counts(table)]


def cases(analysis):
    for name, chosen in FILTERS.items() if analysis.filtered else [("no filter", Filter())]:
        for options in OPTIONS.get(analysis.model) or [analysis.model()]:
            yield name, chosen, options


def test_the_walk_knows_every_page():
    assert {analysis.feature for analysis in all_analyses()} == {
        "overview",
        "incidents",
        "patterns",
        "places",
        "forecast",
        "operations",
        "profile",
        "nibrs",
        "travel",
    }


@pytest.mark.parametrize("analysis", all_analyses(), ids=lambda analysis: analysis.id)
def test_a_default_viewer_finds_neither_the_incident_nor_a_small_count(planted, analysis):
    shown, entries = [], []
    for name, chosen, options in cases(analysis):
        context = Context(planted, chosen, detail=False)
        try:
            assert leaks(analysis(context, options), context.units) == [], (name, options)
            shown.append(name)
        except InputError as error:
            assert not (TRACES.search(str(error)) or IN_WORDS.search(str(error))), (name, options)
        if name not in [chosen for chosen, _ in entries]:
            entries.append((name, Entry.of(analysis, chosen, options)))
    assert bool(shown) == analysis.public and "the incident alone" not in shown

    pages = layout(Briefing(entries=tuple(entry for _, entry in entries), detail=False), planted)
    html = re.sub(r"<svg.*?</svg>|<style.*?</style>|<[^>]+>", " ", html_of(pages).decode(), flags=re.S)
    for text in (html, " ".join(" ".join(pdf_pages(pdf_of(pages))).split())):
        assert not (TRACES.search(text) or IN_WORDS.search(text) or "Arson, Dec 9" in text)
    cells = (
        (column["header"], text)
        for section in pages["sections"]
        for table in section["tables"]
        for row in table["rows"]
        for column, (text, _) in zip(table["columns"], row["cells"], strict=True)
    )
    assert not [
        cell
        for cell in cells
        if cell[1] in list("1234") and COUNTS.search(cell[0]) and "xpected" not in cell[0]
    ]


def test_the_walk_would_see_a_leak(planted):
    """An owner gets the same findings whole."""
    leaking = set()
    for analysis in all_analyses():
        _, chosen, options = [*cases(analysis)][-1 if analysis.feature == "travel" else 0]
        if analysis.title in ("Day and hour", "Near repeats"):
            chosen = FILTERS["a rare offense"]
        if analysis.feature in ("overview", "travel") or analysis.title in (
            "Hot spots",
            "Near repeats",
            "Where is it highest?",
        ):
            context = Context(planted, chosen)
            leaking |= {analysis.title} if leaks(analysis(context, options), context.units) else set()
    assert leaking >= {
        *("Recent incidents", "CompStat sheet", "Heatmap", "Day and hour", "Hot spots"),
        *("Where is it highest?", "Solved trips", "Near repeats"),
    }


def test_a_rare_offenses_hours_are_joined_and_its_weeks_do_not_tell_none_from_one(planted):
    context = Context(planted, FILTERS["a rare offense"], detail=False)
    cells = day_and_hour(context, OverviewOptions()).charts[0].data
    assert set(cells["Hour"]) == {"00–24"} and cells["Incidents"].min() >= 5
    assert weekly(context, OverviewOptions()).charts[0].data["Incidents"].isna().mean() > 0.9
    with pytest.raises(Withheld, match="fewer than 5"):
        day_and_hour(replace(context, filter=FILTERS["the incident alone"]), OverviewOptions())


def test_four_weeks_total_does_not_give_a_week_back(workspace):
    days = pd.date_range(end="2025-03-30", periods=12, freq="7D").repeat([9] * 9 + [2, 8, 9])
    filler = pd.date_range("2025-01-06", "2025-03-30").repeat(9)
    rows = pd.DataFrame(
        {"date": days.append(filler).astype(str), "offense": ["Arson"] * len(days) + ["Theft"] * len(filler)}
    )
    add_export(workspace, "City", read_incidents(rows), "a.csv")
    weeks = (
        weekly(Context(workspace, FILTERS["a rare offense"], detail=False), OverviewOptions()).charts[0].data
    )
    assert np.array_equal(weeks["Incidents"].tail(5), [9, np.nan, np.nan, 8, 9], equal_nan=True)
