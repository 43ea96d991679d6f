from datetime import date

import pandas as pd
import pytest

from analytics import api
from analytics.errors import InputError
from tests.helpers import incidents_of

JANUARY = list(pd.date_range("2024-01-01", "2024-01-31").repeat(10).strftime("%Y-%m-%d"))


@pytest.mark.parametrize(
    ("others", "first", "last"),
    [
        ([], date(2024, 1, 1), date(2024, 1, 31)),
        (["2015-03-01", "2021-06-01", "2023-11-20", "2023-12-20"], date(2024, 1, 1), date(2024, 1, 31)),
        (["2025-01-15"], date(2024, 1, 1), date(2024, 1, 31)),
        (["2024-06-01", "2024-06-02", "2024-06-03"] * 10, date(2024, 1, 1), date(2024, 6, 3)),
    ],
    ids=["clean", "old crimes reported late", "a mistyped year", "a new export after a gap"],
)
def test_the_period_that_the_data_covers(others, first, last):
    assert incidents_of(date=JANUARY + others).period() == (first, last)


def test_an_offense_is_text_and_not_sql():
    odd = "x'); DROP TABLE incidents; --"
    incidents = incidents_of(date=JANUARY[:3], offense=[odd, odd, "Theft"])
    assert api.read(incidents, offenses=[odd.upper()]).summary().incidents == 2


def test_an_unknown_offense_names_the_nearest():
    with pytest.raises(InputError, match="nearest are: Burglary"):
        api.read(incidents_of(date=JANUARY[:2], offense=["Burglary", "Theft"]), offenses="burglery")
