import numpy as np
import pandas as pd
import pytest

from analytics import api
from analytics.forecast.methods.peaks import peaks
from tests.helpers import text_of
from tests.places.grid import centerlines, crimes, pile


def test_the_hours_after_midnight_belong_to_the_night_before():
    week = np.zeros((7, 24))
    week[5, 1], week[6, 2], week[4, 23], week[2, 12] = 10, 10, 2, 99
    hours, days = peaks(week, (22, 6))
    assert (hours.at, days.at, hours.clear, days.clear) == ((0, 3), (4, 5), True, True)
    assert hours.share == pytest.approx(20 / 22) and days.share == 1
    assert peaks(week, None)[1].at == (2, 5) and peaks(week, (14, 22)) is None


def test_chance_seldom_makes_a_clear_peak():
    rng = np.random.default_rng(0)
    found = [peaks(rng.poisson(0.4, (7, 24)).astype(float), (6, 14)) for _ in range(300)]
    assert np.mean([[peak.clear for peak in both] for both in found], axis=0).max() <= 0.05


def test_a_planted_place_heads_the_sheet_with_its_times_and_its_latest(tmp_path):
    nights = pd.date_range("2024-01-05 23:30", "2024-12-28", freq="7D")
    rows = pd.concat([crimes(), pile("350 CEDAR ST", 500, 410, nights, "<b>Robbery")]).drop(
        columns=["lon", "lat"]
    )
    sheet = api.patrol_sheet(
        api.read(rows, streets=centerlines()), tmp_path / "a.html", shift="22-6", boxes=3
    )
    first = sheet.table.iloc[0]
    assert (len(sheet.table), first["Place"]) == (3, "Cedar St from 3rd Ave to 4th Ave")
    assert first["Busiest hours"][:11] in ("22:00–01:00", "23:00–02:00") and "Fri" in first["Busiest days"]
    assert "4 <b>Robbery" in first["Lately"] and first["The last"] == "Dec 27, 2024, 23:30, <b>Robbery"
    html = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "<b>Robbery" not in html and html.count("<svg") == 4 and ">Cedar St</text>" in html


def test_the_page_makes_a_districts_sheet(open_page):
    app = open_page("forecast", settings={"forecast.part": "sheet", "forecast.shift": "22-6"})
    next(each for each in app.multiselect if each.label == "District").set_value(["B13"]).run()
    assert "in B13" in text_of(app) and len(app.dataframe[0].value) == 8
    (ticket,) = (
        each
        for key, each in app.session_state["tickets"].items()
        if key[0] == "forecast.patrol_sheet" and "B13" in key[1]
    )
    assert b"Patrol sheet: B13, 22:00 to 06:00" in ticket.download.build()
