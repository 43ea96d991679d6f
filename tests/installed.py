"""Run by an installed copy, outside the checkout: every page works on the sample."""

import os
import tempfile

from streamlit.testing.v1 import AppTest

from analytics.analysis.recipes import Briefing
from analytics.briefing.views.files import pdf_of
from analytics.briefing.views.layout import layout
from analytics.paths import ROOT
from analytics.web import server
from analytics.web.pages import PAGES, page_file

if __name__ == "__main__":
    assert ROOT.name == "_app" and (ROOT / "app.py").exists() and (ROOT / ".streamlit/config.toml").exists()
    with tempfile.TemporaryDirectory() as os.environ["BEATLENS_DATA_DIR"]:
        for name, page in PAGES.items():
            app = AppTest.from_string("from analytics.web import frame; frame.run()", default_timeout=300)
            app.switch_page(str(page_file(name))).run()
            assert not app.exception and app.title[0].value == page.title, name
        assert pdf_of(layout(Briefing(), server.sample())).startswith(b"%PDF")
    print("The installed copy shows every page, and writes a PDF.")
