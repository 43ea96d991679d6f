from dataclasses import replace

import numpy as np
import pytest

from analytics.analysis import gated
from analytics.analysis.context import Context
from analytics.analysis.register import Analysis
from analytics.analysis.series import SeriesChoice
from analytics.core.privacy import CLOSED, OPEN
from analytics.errors import Withheld
from analytics.render.finding import Finding
from analytics.store.nibrs import agencies
from analytics.travel.options import TravelOptions
from analytics.travel.run.inputs import TravelInputs


def blanks(*arguments, **named):
    return np.isnan(CLOSED.counts(*arguments, **named)).tolist()


def test_a_total_does_not_give_a_withheld_count_away():
    assert blanks([0, 2, 9, 30]) == [True, True, False, False]
    assert blanks([0, 2, 9, 30], 0) == [True, True, True, False]
    assert blanks([0, 2, 9, 30], 0, shown_elsewhere=[0, 0, 1, 0]) == [True, True, False, True]
    assert blanks([3, 4, 9, 30], 0) == [True, True, False, False]
    assert OPEN.counts([0, 2, 9], 0).tolist() == [0, 2, 9]


@pytest.mark.parametrize("seed", range(20))
def test_no_row_or_column_total_gives_a_count_back(seed):
    table = np.random.default_rng(seed).negative_binomial(2, 0.08, (6, 5))
    shown = CLOSED.counts(table, np.arange(6)[:, None], np.arange(5))
    assert np.nanmin(shown) >= 5 and (shown == table)[~np.isnan(shown)].all()
    for line, seen in [*zip(table, shown, strict=True), *zip(table.T, shown.T, strict=True)]:
        hidden = line[np.isnan(seen)]
        assert hidden.sum() == 0 or (hidden.sum() >= 5 and len(hidden) > 1)


@pytest.mark.parametrize(
    "careless",
    [
        lambda context: context.incidents.query("incidents/latest", most=1),
        lambda context: context.dataset.files["incidents"],
        lambda context: SeriesChoice().load(context),
        lambda context: TravelInputs.stored(context.workspace, TravelOptions()).trip_rows(),
        lambda context: agencies(context.workspace.item("nibrs")),
        lambda context: replace(context, detail=True).incidents,
    ],
)
def test_a_finding_that_forgets_the_gate_gets_no_rows_even_from_the_cache(sample, careless):
    finding = Analysis("nibrs", "Careless", True, False, lambda context, _: Finding(repr(careless(context))))
    assert finding(Context(sample), None).sentence
    with pytest.raises(Withheld):
        finding(Context(sample, detail=False), None)


def test_a_gated_function_that_calls_another_stays_closed(sample):
    context = Context(sample, detail=False)
    assert not gated.incident_dots(context).smooth and gated.focus(context) is None
