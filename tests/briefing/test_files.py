import io
import re
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from analytics.analysis.briefings import BRIEFINGS, load_briefing
from analytics.analysis.recipes import Briefing, Entry
from analytics.briefing.views.files import pdf_of
from analytics.briefing.views.layout import layout
from analytics.core.filter import Filter
from analytics.core.units import Units
from analytics.errors import InputError
from analytics.reading import ReadOptions, read_incidents
from analytics.render.maps import Features, Map
from analytics.render.svg_map import svg_map
from analytics.store import issued
from analytics.store.backup import back_up, restore
from analytics.store.catalogue import Catalogue
from analytics.store.datasets import add_export
from analytics.store.letterhead import read_logo, set_logo
from analytics.store.links import View, create_link, links_of
from analytics.store.workspaces import all_workspaces
from tests.helpers import (
    SAMPLE,
    briefing_html,
    change_briefing,
    labeled,
    pdf_pages,
    press,
    put_in,
    sent_by,
    text_of,
)
from tests.overview.test_changes import daily

TOWN = Filter(dataset="Town")


def picture(format="PNG"):
    Image.new("RGB", (1500, 1000), "navy").save(file := io.BytesIO(), format)
    return file.getvalue()


def add(workspace, *frames):
    roles = ReadOptions(columns={"offense": "offense", "area": "beat"})
    add_export(workspace, "Town", read_incidents(pd.concat(frames), roles), "town.csv")


@pytest.fixture
def town(workspace):
    add(
        workspace,
        *(
            daily("2024-01-01", "2024-06-30", int(area), offense, area)
            for area in "123"
            for offense in ("Theft", "Rape")
        ),
    )
    return workspace


def test_a_long_table_is_whole_with_its_header_on_every_numbered_page(sample):
    filter = Filter(dataset=sample.item("dataset").name, last_days=7)
    entries = Entry("incidents.list", filter, {}), Entry("overview.table", filter, {"by": "both"})
    briefing = Briefing(entries=entries)
    pages = pdf_pages(pdf_of(layout(briefing, sample)))
    cases = pd.read_csv(SAMPLE / "incidents.csv.gz").query("occurred_from >= '2025-12-08'")["case_number"]
    assert cases.nunique() > 200 and all(case in "".join(pages) for case in cases)
    assert all(case in briefing_html(briefing, sample) for case in cases)
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page
        assert not any(case in page for case in cases) or re.search(r"Case.*Offense", page)
        assert "All property" not in page or "Year to date" in page
    assert len(pages) > 8 and re.search(r"B20 +All ", "".join(pages))


def test_users_text_stays_text_in_the_pdf_and_the_html(workspace):
    texts = [
        '#panic("x")',
        "*b* _i_ $x^2$ <l> @r",
        "] } \\ // /* ```",
        '<script>"&amp;',
        "= H\x0b http://example.com",
    ]
    rows = pd.concat(daily("2024-01-01", "2024-03-31", 1, text, text) for text in texts)
    add(
        workspace,
        rows.assign(lon=-90.2 + rows.index % 40 / 900, lat=38.6 + rows.index % 7 / 300, address=rows["beat"]),
    )
    workspace.prefer(agency=texts[0])
    findings = [
        ("overview.table", {"by": "area"}),
        ("incidents.counts", {"by": "offense"}),
        ("overview.repeats", {}),
    ]
    entries = tuple(Entry(id, TOWN, options, texts[3]) for id, options in findings)
    briefing = Briefing(texts[1], f"{texts[2]}\n{'W' * 400}", entries, handling=texts[0])
    pdf, html = pdf_of(layout(briefing, workspace)), briefing_html(briefing, workspace)
    read = "".join(pdf_pages(pdf))
    assert all(text in read for text in texts[:4]) and read.count("W") >= 400 and "Left out." not in read
    assert b"/URI" not in pdf and "<script" not in html and "&lt;script&gt;" in html


def test_headings_name_the_filter_and_methods_go_to_the_appendix(beatlens, tmp_path):
    (tmp_path / "logo.jpg").write_bytes(picture("JPEG"))
    flags = (
        "--offense",
        "Burglary",
        "--week-ends",
        "sat",
        "--agency",
        "Alder PD",
        "--logo",
        tmp_path / "logo.jpg",
    )
    assert beatlens("brief", SAMPLE / "incidents.csv.gz", *flags, "--out", tmp_path / "b.PDF").code == 0
    text = " ".join(" ".join(pdf_pages((tmp_path / "b.PDF").read_bytes())).split())
    body, appendix = text.split("Appendix: methods and settings")
    assert (
        body.startswith("Alder PD") and body.count(": Burglary, ") == 7 and "The week to Dec 13, 2025" in body
    )
    assert "√" in appendix and "√" not in body and "half-life" not in text and len(appendix.split()) < 400


def test_one_definition_gives_a_file_for_each_area_and_the_command_makes_any(town, beatlens, tmp_path):
    own = Briefing(
        "Thefts",
        entries=(Entry("overview.headline", TOWN, {}),),
        filter=Filter(offenses=["Theft"]),
        each_area=True,
    )
    BRIEFINGS.update(town, BRIEFINGS.adding("Beats", own))
    found = beatlens(
        "brief", "--workspace", "test", "--briefing", "BEATS", "--out", tmp_path / "b.pdf", "--json"
    ).json
    assert len(found["files"]) == 3
    for area in (1, 2, 3):
        page = " ".join(pdf_pages((tmp_path / f"b-Beat {area}.pdf").read_bytes())[0].split())
        assert (
            f"Thefts: Beat {area}" in page
            and f"Theft in area {area}" in page
            and f"had {7 * area} incidents" in page
        )
    for kind, files in (("weekly", 1), ("district", 3), ("roll-call", 3)):
        made = beatlens(
            "brief", "--workspace", "test", "--kind", kind, "--out", tmp_path / "k.html", "--json"
        ).json
        assert len(made["files"]) == files
    assert load_briefing(town).title == "Crime briefing"
    assert (
        "The nearest are: Beats"
        in beatlens("brief", "--workspace", "test", "--briefing", "beat", "--out", tmp_path / "x").err
    )


def test_an_issued_briefing_is_kept_as_it_was_sent(town, beatlens, open_page, tmp_path):
    assert beatlens("brief", "--workspace", "test", "--issue", "--out", tmp_path / "b.pdf").code == 0
    add(town, daily("2024-06-28", "2024-06-30", 9, "Arson", "1"))
    back_up(town.catalogue, tmp_path / "backup.zip")
    restore(tmp_path / "other", tmp_path / "backup.zip")
    (restored,) = all_workspaces(Catalogue(tmp_path / "other"))
    assert issued.files_of(restored.item("issued")) == {"b.pdf": (tmp_path / "b.pdf").read_bytes()}

    app = press(open_page("briefing", town), "Issue")
    pdfs = [
        ticket.download.build()
        for (key, name), ticket in app.session_state["tickets"].items()
        if key and name.endswith("pdf")
    ]
    assert ["Arson" in "".join(pdf_pages(pdf)) for pdf in pdfs] == [True, False]


def test_each_briefing_has_its_own_filter_and_a_link_shows_only_one(town, open_page):
    change_briefing(town, lambda briefing: replace(briefing, note="For the chief alone"))
    app = open_page("briefing", town)
    labeled(app.radio, "Start from").set_value("district")
    press(app, "Create the briefing")
    labeled(app.multiselect, "Offenses").set_value(["Theft"]).run()
    labeled(app.text_input, "Who is it for").set_value("Commanders")
    token = press(app, "Create link").code[0].value.split("/s/")[1]
    assert [each.filter.offenses for each in BRIEFINGS.named(town).values()] == [(), ("Theft",)]
    assert "Add to “District”" in [button.label for button in open_page("incidents", town).button]

    viewer = open_page("briefing", token=token, settings={"briefing.name": "Briefing"})
    labeled(viewer.selectbox, "Area").set_value("Beat 2").run()
    sent = sent_by(viewer)
    assert "District briefing: Beat 2" in sent and "had 14 incidents" in sent
    assert "chief alone" not in sent and "Rape" not in sent and not viewer.text_input
    assert "does not include this page" in text_of(open_page("overview", token=token))

    # Neither a link to other pages, nor a later briefing of the same name, is taken for it.
    other = create_link(
        town, "Other", "viewer", pages=["overview"], view=View("overview", links_of(town)[1].view.settings)
    )
    assert "District briefing" not in sent_by(open_page("briefing", token=other))
    town.delete("briefing", "District")
    BRIEFINGS.update(town, BRIEFINGS.adding("District", load_briefing(town)))
    assert "no longer there" in text_of(open_page("briefing", token=token))


@pytest.mark.parametrize(
    "content", [b"", b"name,x\n1,2", b"<svg xmlns='http://www.w3.org/2000/svg'/>", picture()[:300]]
)
def test_a_logo_that_is_no_image_is_refused(content):
    with pytest.raises(InputError, match="no image"):
        read_logo("logo.png", content)


def test_a_logo_heads_the_briefing_until_an_image_replaces_it(town, open_page):
    set_logo(town, logo := read_logo("old.gif", picture("GIF")))
    app = put_in(
        open_page("briefing", town, settings={"briefing.part": "letterhead"}), "Logo", "new.png", b"text"
    )
    assert "new.png is no image" in text_of(app) and logo in briefing_html(Briefing(), town)
    assert b"/Subtype/Image" in pdf_of(layout(Briefing(), town)).replace(b" ", b"")


def test_a_lone_point_shows_on_a_pdfs_map(town):
    pages = layout(Briefing(entries=(Entry("overview.headline", TOWN, {}),)), town)
    point = Map([Features.points("Best guess", [-90.2], [38.6], color="#00ff00", size=9)])
    pages["sections"][0]["map"] = {"svg": svg_map(point, Units.MILES), "legend": [], "credits": []}
    drawn = subprocess.run(["pdftoppm", "-png", "-"], input=pdf_of(pages), capture_output=True, check=True)
    red, green, _ = np.asarray(Image.open(io.BytesIO(drawn.stdout)), int).T
    assert (green - red > 150).sum() > 100


def test_a_warning_stands_once_and_one_incident_is_singular(workspace):
    add(
        workspace,
        daily("2024-01-01", "2024-06-09", 20, "Theft", "1"),
        daily("2024-06-16", "2024-06-16", 1, "Theft", "1"),
    )
    html = briefing_html(load_briefing(workspace), workspace)
    warnings = re.findall(r'class="warning">(.*?)<', html)
    assert warnings and len(warnings) == len(set(warnings))
    assert "had 1 incident" in html and "had 1 incidents" not in html
