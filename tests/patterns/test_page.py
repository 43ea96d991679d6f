"""From an alert to a bulletin, on the page."""

import re

import pytest

from analytics import api
from analytics.analysis.briefings import HANDLING, bulletin
from analytics.analysis.context import Context
from analytics.analysis.series import SeriesChoice
from analytics.patterns import findings
from analytics.patterns.findings import AlertOptions
from analytics.reading import read_incidents
from analytics.store import links
from analytics.store.datasets import add_export
from analytics.store.links import View
from analytics.store.series import crimes_in, load_series, save_series
from analytics.web.pages import page_file
from tests.helpers import briefing_html, labeled, pdf_pages, press, sent_by
from tests.helpers import text_of as said
from tests.patterns.town import rows_at, series, town

ATTACK = "<script>alert(1)</script> ![x](http://a.test/x.png)"


@pytest.fixture
def hit(workspace):
    near = rows_at((1400, 500), [280], hours=3, name="X", entry="Roof")
    add_export(workspace, "Town", read_incidents(town(series(hours=3, entry="Roof"), near)), "town.csv")
    return workspace


def part(app, name):
    app.button_group(key="control:patterns.part").set_value(name).run()
    assert not app.exception, app.exception[0].message
    return app


def bulletin_of(app, extension=".html"):
    tickets = app.session_state["tickets"].items()
    *_, ticket = (each for (_, name), each in tickets if re.fullmatch(f"bulletin.*{extension}", name))
    content = ticket.download.build()
    return "".join(pdf_pages(content)) if extension == ".pdf" else content.decode()


def test_an_alert_goes_through_a_series_to_a_bulletin(open_page, hit, beatlens, tmp_path):
    app = open_page("overview", hit)
    assert re.search(r"1 alert up to Oct 27, 2025 \(new\)\.\n- New: 7 burglaries within", said(app))
    app.switch_page(str(page_file("patterns"))).run()
    assert "entry “Roof” in 7 of 7" in said(app) and "25-S00006" in bulletin_of(app, ".pdf")

    press(app, "Save as a series")
    (item,) = hit.items("series")
    assert item.name.startswith("Burglary near") and "7 burglaries, Oct 19 to Oct 27, 2025" in said(app)
    box = labeled(part(app, "belong").multiselect, "Those that belong")
    assert box.options[0].startswith("1. 25-X00000")
    box.select(box.options[0])
    press(app, "Add to the series")
    assert load_series(hit.item("series"))[0].id == "25-X00000"
    assert "The offender's home" in said(part(app, "next"))

    labeled(part(app, "bulletin").text_area, "Your own text").set_value(ATTACK).run()
    labeled(app.text_input, "Agency").set_value("Elm <PD>").run()
    html = bulletin_of(app)
    assert all(
        text in html
        for text in (HANDLING, "Elm &lt;PD&gt;", "&lt;script&gt;", "25-X00000", "Likeliest hours")
    )
    assert "<script" not in html and "Left out." not in html
    assert (
        beatlens(
            "brief", "--workspace", "Test", "--series", item.name, "--out", out := tmp_path / "b.html"
        ).code
        == 0
    )
    assert out.read_text(encoding="utf-8") == html
    assert "Open its series" in [each.label for each in part(app, "alerts").button]


def test_a_dismissed_alert_folds_away_and_leaves_the_overview(open_page, hit):
    app = press(open_page("patterns", hit), "Dismiss")
    assert "No alerts. Apart from those that were dismissed" in said(app)
    assert "New:" not in said(open_page("overview", hit))
    assert "1 alert up to" in said(press(app, "Undo"))


def test_an_alerts_count_opens_exactly_its_incidents(hit):
    shown = findings.alert(Context(hit), AlertOptions())
    behind = Context(hit, shown.behind.whole).incidents.query("incidents/latest", most=99)
    assert sorted(behind["id"]) == sorted(shown.table["Case"])


def test_the_samples_alert_becomes_an_unsaved_series_with_its_own_text(open_page):
    app = press(open_page("patterns"), "Work on it as a series")
    assert "method “Catalytic converter cut” in 35 of 37" in said(app)
    labeled(part(app, "bulletin").text_area, "Your own text").set_value("A gray van").run()
    assert "A gray van" in bulletin_of(app)
    labeled(app.selectbox, "Series").set_value("Open burglary series").run()
    assert "A gray van" not in bulletin_of(app)


@pytest.mark.parametrize("name", ["alerts", "record", "series", "belong", "next", "bulletin"])
def test_every_part_answers_without_a_dataset_and_with_a_bare_series(open_page, workspace, name):
    save_series(workspace, "Bare", crimes_in(api.read(series()[["longitude", "latitude"]])))
    text = said(open_page("patterns", workspace, settings={"patterns.part": name}))
    assert ("There are no incidents here" in text) == (name in ("alerts", "record", "belong"))


def test_a_default_viewer_gets_nothing_and_one_with_detail_only_the_linked_series(open_page, hit):
    save_series(hit, "Secret", crimes_in(api.read(series())), text="Suspect Zed")
    token = links.create_link(hit, "Council", "viewer", pages=["overview", "patterns"])
    assert "alert" not in said(open_page("overview", token=token)).lower()
    assert "25-S" not in sent_by(app := open_page("patterns", token=token)) and "does not include" in said(
        app
    )

    for settings, parts in (({}, 2), ({"patterns.series": ["Secret"]}, 5)):
        view = View("patterns", settings)
        token = links.create_link(hit, "Sergeant", "viewer", pages=["patterns"], detail=True, view=view)
        app = open_page("patterns", token=token)
        assert len(
            app.button_group(key="control:patterns.part").options
        ) == parts and "Suspect Zed" not in sent_by(app)
        assert not {"Dismiss", "Save as a series"} & {each.label for each in app.button}


@pytest.mark.parametrize(
    "lacking",
    [["date"], ["longitude", "latitude"], ["offense", "case_number", "entry"], "days", "hours"],
    ids=str,
)
def test_a_series_has_all_its_findings_whatever_the_export_lacks(workspace, lacking):
    def as_exported(rows):
        cut = {"days": 7, "hours": 10}.get(str(lacking))
        return rows.assign(date=rows["date"].str[:cut]) if cut else rows.drop(columns=lacking)

    add_export(workspace, "Town", read_incidents(as_exported(town(series()))), "town.csv")
    save_series(
        workspace, "S", crimes_in(api.read(series() if "latitude" in lacking else as_exported(series())))
    )
    context = Context(workspace)
    assert findings.candidates(context, findings.SeriesLinkOptions()).table is not None
    html = briefing_html(bulletin(context, SeriesChoice("S")), workspace)
    assert "Left out." not in html and not re.search(r"\b(nan|NaT|None)\b", re.sub(r"<[^>]+>", " ", html))
    assert ("Likeliest days" in html, "Likeliest hours" in html) == (
        lacking not in (["date"], "days"),
        lacking not in (["date"], "days", "hours"),
    )
    assert ("on 7 days" in html) == (lacking not in (["date"], "days")) and "Oct 1, 2025" not in html
