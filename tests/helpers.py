"""Small tools that many tests use."""

import os
import re

import pandas as pd
import pytest

from analytics.paths import ROOT
from analytics.reading import read_incidents
from analytics.store.incidents import Incidents

SAMPLE = ROOT / "sample_data"
SHARED = ROOT.parent / "shared"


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
