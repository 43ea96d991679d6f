import pytest

from analytics.analysis.briefings import load_briefing
from analytics.web.pages import page_file
from tests.helpers import press


@pytest.mark.slow
def test_findings_from_every_page_are_kept_ordered_annotated_and_printed(open_page, city, beatlens, tmp_path):
    for name in ("profile", "nibrs", "travel"):
        press(open_page(name, city), "Add to briefing")
    app = open_page("overview", city, settings={"overview.part": "times", "offense": "Robbery"})
    press(app, "Add to briefing")

    app.switch_page(str(page_file("briefing"))).run()
    [box for box in app.text_input if box.label == "Your note"][-1].set_value("Nights <b>matter</b>").run()
    press(app, "Move up", -1)
    press(app, "Remove", 0)
    titles = ["Where to look first", "My agency and its peers", "Day and hour", "Busiest streets"]
    assert [entry.analysis.title for entry in load_briefing(city).entries[6:]] == titles

    assert beatlens("brief", "--workspace", "test", "--out", tmp_path / "b.html").code == 0
    html = (tmp_path / "b.html").read_text(encoding="utf-8")
    assert html.count("<section>") == 10 and ">Left out. " not in html
    assert "Nights &lt;b&gt;matter" in html and "Day and hour<span>: Robbery" in html

    assert beatlens("brief", "--workspace", "test", "--no-detail", "--out", tmp_path / "b.html").code == 0
    html = (tmp_path / "b.html").read_text(encoding="utf-8")
    assert "Start around" not in html and "Commonest address" not in html
