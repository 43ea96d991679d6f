"""Each option is declared once, and is the same in the command, the Python function, the page and the manual."""

import re
from datetime import date
from functools import partial

import numpy as np
import pytest
import typer

from analytics import api
from analytics.cli import application
from analytics.core.options import options_of
from analytics.errors import InputError
from analytics.paths import ROOT
from tests import manual
from tests.helpers import SAMPLE, text_of

INCIDENTS, SERIES, TRIPS = (
    SAMPLE / name for name in ("incidents.csv.gz", "open_series.csv", "solved_cases.csv")
)
# Each model's command, and its Python function with a file.
USES = {
    "OverviewOptions": ("overview", api.changes, INCIDENTS),
    "Filter": ("forecast", api.near_repeats, INCIDENTS),
    "IncidentOptions": ("incidents", api.incidents, INCIDENTS),
    "ReplayOptions": ("patterns", api.track_record, INCIDENTS),
    "LinkOptions": ("link", partial(api.may_belong, series=SERIES), INCIDENTS),
    "ForecastOptions": ("forecast", api.hot_spots, INCIDENTS),
    "StreetOptions": ("streets", api.hot_streets, INCIDENTS),
    "SheetOptions": ("patrol", api.patrol_sheet, INCIDENTS),
    "BacktestOptions": ("backtest", api.backtest, INCIDENTS),
    "RepeatOptions": ("repeats", api.near_repeats, INCIDENTS),
    "TrendOptions": ("trend", api.area_trends, INCIDENTS),
    "OperationOptions": ("evaluate", partial(api.evaluate, targets=SAMPLE / "beats.geojson"), INCIDENTS),
    "ProfileOptions": ("profile", api.profile, SERIES),
    "MethodOptions": ("diagnose", api.diagnose, TRIPS),
    "PatternOptions": ("describe", api.describe, SERIES),
    "NibrsOptions": ("nibrs", api.jurisdictions, SAMPLE / "nibrs_synthetic.zip"),
    "TravelOptions": ("travel run", api.travel, TRIPS),
    "TripFileOptions": ("travel run", api.travel, TRIPS),
    "ReadOptions": ("inspect", api.read, INCIDENTS),
    "ImportOptions": ("import", None, None),
    "BriefingOptions": ("brief", None, None),
    "ServerSettings": ("serve", None, None),
}
RELEASED = dict(line.split(": ") for line in (ROOT / "tests/cli/released_flags.txt").read_text().splitlines())
RELEASED_KEYWORDS = {
    "ForecastOptions": "method start days boxes coverage_percent cell_m shift windows history_days bandwidth_m "
    "half_life_days kernel ring_m trigger_m block_m blocks",
    "RepeatOptions": "band_m band_days bands history_days shuffles",
    "TrendOptions": "start days method grid cell_m weights officers minimum cap charted",
    "MethodOptions": "prior decay parameters fit distance bandwidth_m jtc_weight buffer_m "
    "exponent over_zones cells dwellings",
    "NibrsOptions": "files offenses target columns min_population min_incidents basis "
    "method clusters weighted agency preset",
    "TravelOptions": "trips zones streets grid_m offenses destination_flag unknown_external model predictors eliminate "
    "external_trips hold impedance beta constraint distance within_zone minimum bin_m curves modes by one_way "
    "one_way_column one_way_codes speed_column speed_unit changes closed closed_at",
    "ReadOptions": "columns crs date_order timezone encoding swap_axes decimal",
}


def offered(name):
    return [each for each in options_of(manual.MODELS[name]).values() if not each.page_only]


def flags_of(command):
    found = typer.main.get_command(application(command.split()[0]))
    for word in command.split():
        found = found.commands[word]
    return {flag for each in found.params for flag in (*each.opts, *each.secondary_opts)}


def test_every_model_is_in_use():
    used = [manual.MODELS[name] for name in USES]
    assert [
        name for name, model in manual.MODELS.items() if not any(issubclass(u, model) for u in used)
    ] == []


@pytest.mark.parametrize("name", USES)
def test_every_option_is_in_the_command_the_function_and_the_manual(name):
    command, function, file = USES[name]
    assert {flag for each in offered(name) for flag in each.flags} <= flags_of(command)
    tables = [
        found for page in manual.PAGES for found in manual.TABLE.findall(page.read_text(encoding="utf-8"))
    ]
    assert any(issubclass(manual.MODELS[table], manual.MODELS[name]) for table in tables)
    if function:
        with pytest.raises(InputError, match="no option “colour”") as refusal:
            function(file, colour=1)
        assert {each.name for each in offered(name)} <= set(re.findall(r"\w+", str(refusal.value)))


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_the_manuals_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert text == manual.with_tables(text), "Run python -m tests.manual"


@pytest.mark.parametrize("command", RELEASED)
def test_released_flags_stay(command):
    assert set(RELEASED[command].split()) <= flags_of(command)


@pytest.mark.parametrize("name", RELEASED_KEYWORDS)
def test_released_keywords_stay(name):
    assert set(RELEASED_KEYWORDS[name].split()) <= set(options_of(manual.MODELS[name]))


@pytest.mark.parametrize("name", USES)
def test_defaults_pass_their_own_checks_and_numbers_have_limits(name):
    for each in offered(name):
        assert each.default is None or each.clean(each.default) == each.default
        assert bool(each.within) == (each.kind in (int, float))
        assert each.help.endswith(".") and set(each.when) <= {"method", *options_of(manual.MODELS[name])}


@pytest.mark.parametrize(
    ("model", "given", "meant"),
    [
        ("ForecastOptions", {"shift": "22:00 - 6", "method": " KDE", "start": "2025-1-6"},
         {"shift": (22, 6), "method": "kde", "start": date(2025, 1, 6)}),
        ("BacktestOptions", {"methods": "kde", "days": np.int64(3)}, {"methods": ("kde",), "days": 3}),
        ("TrendOptions", {"weights": ["A=B=2"]}, {"weights": (("A=B", 2.0),)}),
        ("TrendOptions", {"weights": {"Arson": 3}}, {"weights": (("Arson", 3.0),)}),
        ("ReadOptions", {"columns": ["Area=a=b", "id="], "crs": 2263},
         {"columns": {"area": "a=b", "id": ""}, "crs": "2263"}),
        ("TravelOptions", {"curves": "walk=1,0.3,2", "changes": ["a:b:jobs=9"], "closed_at": [[-1, 2]]},
         {"curves": (("walk", 1, 300, 2),), "changes": (("a:b", "jobs", 9),), "closed_at": ((-1, 2),)}),
        ("NibrsOptions", {"preset": "Paper", "weighted": False}, {"basis": "rates", "weighted": False}),
    ],
)  # fmt: skip
def test_values_are_read_as_people_give_them(model, given, meant):
    options = manual.MODELS[model].of(given)
    assert {name: getattr(options, name) for name in meant} == meant


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"method": "wards"}, "Choose from auto, merger, ward, kmeans"),
        ({"preset": "zhao"}, "Choose from standard, paper"),
        ({"basis": "counts"}, "Choose from shares, rates"),
        ({"method": "ward", "clusters": 1}, "from 2 to 1,500, not 1"),
        ({"min_incidents": "many"}, "a whole number"),
        ({"clusters": 3, "method": "merger"}, "Choose the method ward or kmeans"),
    ],
)
def test_a_wrong_value_is_refused_alike_everywhere(beatlens, given, said):
    file = USES["NibrsOptions"][2]
    with pytest.raises(InputError, match=said):
        api.jurisdictions(file, **given)
    done = beatlens("nibrs", file, *(f"--{name.replace('_', '-')}={value}" for name, value in given.items()))
    assert done.code == 2 and said in done.err


def test_an_unknown_flag_gets_the_right_ones(beatlens):
    done = beatlens("repeats", INCIDENTS, "--width", 3)
    assert done.code == 2 and "no option --width" in done.err and "--band, --band-days" in done.err


def test_a_capital_letter_does_not_change_the_method():
    assert (
        api.jurisdictions(USES["NibrsOptions"][2], method="Ward").result.facts["clusters"]["method"] == "ward"
    )


def test_the_page_the_command_and_the_function_give_one_answer(beatlens, open_page):
    asked = {"method": "kde", "bandwidth_m": 200, "boxes": 9, "windows": 1}
    layers = {"boundary": SAMPLE / "boundary.geojson"}
    found = api.hot_spots(api.read(INCIDENTS, offenses="robbery"), **layers, **asked)
    flags = [f"--{name.removesuffix('_m')}={value}" for name, value in (asked | layers).items()]
    settings = {f"forecast.{'kde.' * (k == 'bandwidth_m')}{k}": v for k, v in asked.items()}
    page = open_page("forecast", settings={"offense": "Robbery"} | settings)
    assert found.result.spots.model.bandwidth_m == 200 and "kernel of 660 ft" in text_of(page)
    assert (
        beatlens("forecast", INCIDENTS, "--offense=robbery", *flags, "--json").json["sentence"]
        == found.sentence
    )
    assert found.sentence in text_of(page)
