"""Turn what happened into what a records system holds: case numbers, time windows and gaps."""

import numpy as np
import pandas as pd

from sample_data.generate.incidents import END, START
from sample_data.generate.offenses import OFFENSES

TIME_ZONE = "America/Denver"
WITNESSED_SHARE = 0.18
UNMAPPED_SHARE = 0.01
SECOND_OFFENSE_SHARE = 0.027  # Of the offenses that can have one.


def file_cases(incidents: pd.DataFrame, addresses: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """One row per case, in the order of their numbers."""
    cases = incidents.join(addresses[["address", "beat", "x", "y"]], on="lot")
    ordinary, count = ~cases["open_series"], len(cases)
    cases.loc[ordinary & (rng.random(count) < UNMAPPED_SHARE), ["x", "y"]] = np.nan

    typical_hours = cases["offense"].map({offense.name: offense.window_hours for offense in OFFENSES})
    windowed = (typical_hours > 0) & (rng.random(count) > WITNESSED_SHARE)
    window_hours = windowed * typical_hours * rng.lognormal(0, np.where(ordinary, 0.85, 0.2))
    opens = START + pd.to_timedelta(cases["hour"] - window_hours * rng.random(count), unit="h")
    closes = opens + pd.to_timedelta(window_hours, unit="h")
    # People recall when they left and came back only to the quarter hour.
    cases["occurred_from"] = _on_the_clock(opens.dt.floor("15min").where(windowed, opens.dt.floor("min")))
    cases["occurred_to"] = _on_the_clock(closes.dt.ceil("15min")).where(windowed)

    cases = cases.sort_values("occurred_from", kind="stable", ignore_index=True)
    year = cases["occurred_from"].dt.strftime("%y")
    serial = (cases.groupby(year).cumcount() + 1).astype(str).str.zfill(5)
    return cases.assign(case_number="AF" + year + "-" + serial)


def report_rows(cases: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """One row per offense: a few cases list a second one."""
    second = cases["offense"].map({offense.name: offense.second_offense for offense in OFFENSES})
    chosen = second.notna() & ~cases["open_series"] & (rng.random(len(cases)) < SECOND_OFFENSE_SHARE)
    return pd.concat([cases, cases.assign(offense=second)[chosen]]).sort_index(kind="stable")


def _on_the_clock(times: pd.Series) -> pd.Series:
    """Keep times within the period, and out of the hour that clocks skip in spring."""
    local = times.clip(START, END).dt.tz_localize(TIME_ZONE, ambiguous=True, nonexistent="shift_forward")
    return local.dt.tz_localize(None)
