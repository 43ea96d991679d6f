"""Small tools that many tests use."""

import importlib
import io
import os
import re
import shutil
import subprocess
import zipfile

import pandas as pd
import pytest

from analytics.analysis.briefings import BRIEFINGS, USUAL
from analytics.analysis.register import DECLARED, FEATURES
from analytics.briefing.views.files import html_of
from analytics.briefing.views.layout import layout
from analytics.paths import ROOT
from analytics.reading import read_incidents
from analytics.store.datasets import add_export
from analytics.store.incidents import Incidents

SAMPLE = ROOT / "sample_data"
SHARED = ROOT.parent / "shared"
MARKER = "Zqxmarker"


def need(found, what):
    """Skip for want of something outside the checkout, but never in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def real_data(path):
    """A file of the public data that is kept beside the checkout."""
    need((SHARED / "data" / path).exists(), f"../shared/data/{path}")
    return SHARED / "data" / path


def incidents_of(**columns):
    """Incidents from columns as a user's file would have them."""
    return Incidents.of(read_incidents(pd.DataFrame(columns)).rows)


def text_of(app):
    """All the prose on an AppTest page, as a reader sees it."""
    kinds = ("title", "header", "subheader", "markdown", "caption", "info", "success", "warning", "error")
    written = "\n".join(element.value for kind in kinds for element in getattr(app, kind))
    return re.sub(r"\\(.)", r"\1", written).replace("\u2060", "")


def labeled(widgets, start):
    return next(widget for widget in widgets if widget.label.startswith(start))


def press(app, label, position=0):
    [button for button in app.button if button.label == label][position].click().run()
    assert not app.exception, app.exception[0].message
    return app


def put_in(app, label, name, data):
    """Upload a file in the box with this label."""
    box = labeled(app.file_uploader, label)
    file = (name, data, "application/octet-stream")
    box.set_value([file] if box.proto.multiple_files else file).run()
    assert not app.exception, app.exception[0].message
    return app


def marked_rows():
    """The sample's incidents, with a marker in every address and case number."""
    rows = pd.read_csv(SAMPLE / "incidents.csv.gz", dtype=str)
    return rows.assign(address=rows["address"] + f" {MARKER}", case_number=MARKER + rows["case_number"])


def marked_city(workspace):
    add_export(workspace, "Marked", read_incidents(marked_rows()), "marked.csv")
    return workspace


def sent_by(app):
    """Everything that an AppTest page sends to the browser, and every download that it offers."""
    assert not app.exception, app.exception[0].message
    nodes = list(app._tree)
    sent = [node.proto.SerializeToString() for node in nodes if getattr(node, "proto", None)]
    for ticket in app.session_state.get("tickets", {}).values():
        sent.append(content := ticket.download.build())
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as zipped:
                sent += map(zipped.read, zipped.namelist())
    return b"".join(sent).decode("latin-1")


def all_analyses():
    for feature in FEATURES:
        importlib.import_module(f"analytics.{feature}.findings")
    return [DECLARED[id] for id in sorted(DECLARED)]


def briefing_html(briefing, workspace):
    return html_of(layout(briefing, workspace)).decode()


def pdf_pages(pdf):
    """Each page's text, as an independent program reads it."""
    need(shutil.which("pdftotext"), "pdftotext")
    text = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True
    ).stdout
    return text.decode().replace("\xa0", " ").split("\f")[:-1]


def change_briefing(workspace, change, name=USUAL):
    BRIEFINGS.update(workspace, BRIEFINGS.changing(name, change))
