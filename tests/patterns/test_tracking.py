"""An alert from one import to the next."""

from dataclasses import replace

import numpy as np
import pytest

from analytics.analysis.context import Context
from analytics.core.filter import Filter
from analytics.patterns.options import ScanOptions
from analytics.patterns.run.tracking import dismiss, watched
from analytics.reading import read_incidents
from analytics.store.datasets import add_export, rename_dataset, set_groups
from analytics.store.drafts import load_draft
from tests.patterns.town import DAYS, rows_at, series, town

OPTIONS = ScanOptions(shuffles=199)


@pytest.fixture
def week(workspace):
    """Import a further week, in which the usual crime stays away from the series."""
    add_export(workspace, "Town", read_incidents(town(series())), "first.csv")

    def add(number, *planted):
        rng = np.random.default_rng(number)
        xy, days = rng.uniform(-3000, 3000, (35, 2)), DAYS + 7 * (number - 1) + np.arange(35) % 7
        usual = rows_at(xy, days, name=f"W{number}")[np.hypot(*(xy - (1000, 500)).T) > 800]
        add_export(workspace, "Town", read_incidents(town(usual, *planted, count=0)), f"{number}.csv")
        return shown(workspace)

    return add


def shown(workspace, filter=Filter(), options=OPTIONS):
    alerts = watched(Context(workspace, filter), options).alerts
    return [(each.number, each.status, each.added, *["dismissed"] * each.dismissed) for each in alerts]


def test_it_is_new_then_growing_then_quiet_and_then_gone(workspace, week):
    assert shown(workspace) == shown(workspace) == [(1, "new", 7)]
    other = series((-500, 2000), range(300, 307), "T")
    assert week(1, series(days=[301, 304], name="U"), other) == [(2, "new", 7), (1, "growing", 2)]
    assert sorted(week(2)) == [(1, "quiet", 0), (2, "quiet", 0)]
    week(3), week(4), week(5)
    assert shown(workspace) == []


def test_it_is_new_until_someone_has_been_shown_it(workspace, week):
    add_export(workspace, "Town", read_incidents(series(days=[300, 301], name="U")), "more.csv")
    assert shown(replace(workspace, read_only=True)) == [(1, "new", 9)] and not load_draft(
        workspace, "alerts"
    )


def test_a_dismissed_one_stays_away_until_it_gains_three(workspace, week):
    shown(workspace)
    dismiss(workspace, 1, True)
    assert week(1, series(days=[301, 304], name="U")) == [(1, "growing", 2, "dismissed")]
    assert week(2, series(days=[309], name="V")) == [(1, "growing", 1)]


def test_it_keeps_its_number_under_a_filter_a_new_name_and_a_new_group(workspace, week):
    shown(workspace)
    week(1)
    set_groups(workspace, "Town", {"Burglary": "Property crime"})
    rename_dataset(workspace, "Town", "City")
    assert shown(workspace, Filter(offenses=("Property crime",), last_days=7)) == [(1, "quiet", 0)]


def test_a_look_at_an_earlier_day_has_no_status_and_leaves_no_trace(workspace, week):
    earlier = shown(workspace, options=replace(OPTIONS, as_of="2025-10-27"))
    assert earlier == [(None, "", 0)] and not load_draft(workspace, "alerts")


def test_the_ledger_holds_no_place_and_no_case_number(workspace, week):
    shown(workspace)
    kept = str(load_draft(workspace, "alerts"))
    assert "Burglary" in kept and not any(text in kept for text in ("25-S", "-90.", "38.6"))


def test_the_command_and_the_standard_briefing_share_the_ledger(workspace, week, beatlens, tmp_path):
    assert beatlens("brief", "--workspace", "Test", "--out", out := tmp_path / "b.html").code == 0
    assert "1 alert up to Oct 27, 2025 (new)." in out.read_text(encoding="utf-8")
    week(1, series(days=[301, 304], name="U"))
    (alert,) = beatlens("patterns", "--workspace", "Test", "--json").json["alerts"]
    assert (alert["number"], alert["status"]) == (1, "growing")
