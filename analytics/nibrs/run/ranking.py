"""The target's character vector, and each jurisdiction's index and rates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.core.cache import cached
from analytics.errors import InputError
from analytics.nibrs.methods.attributes import ALL, STAND_INS, TARGETS
from analytics.nibrs.methods.correlation import correlations, likelihood_index, placebo_test, unit_columns
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.methods.results import FEWEST_EVENTS, FEWEST_TO_RANK, PER, Ranking, has_enough_events
from analytics.nibrs.methods.shrinkage import shrunk_rates
from analytics.nibrs.options import NibrsOptions


@dataclass(frozen=True)
class Columns:
    """The attributes that can be compared, and those that cannot."""

    used: list[str]
    lacking: list[str]
    constant: list[str]


def usable_columns(
    matrix: Matrix, values: pd.DataFrame, column_set: str, target: str | None = None
) -> Columns:
    """`values` has the rates or shares of the agencies that are analyzed."""
    wanted = [key for key, a in matrix.attributes.items() if a.is_in(column_set) or key == target]
    known = [key for key in wanted if values[key].notna().all()]
    used = [key for key, z in zip(known, unit_columns(values[known].to_numpy()).T, strict=True) if z.any()]
    return Columns(
        used, [key for key in wanted if key not in known], [key for key in known if key not in used]
    )


def with_rates(matrix: Matrix, options: NibrsOptions) -> pd.DataFrame:
    agencies = matrix.agencies
    return agencies[agencies["person_years"].notna() & (agencies["population"] >= options.min_population)]


def choose_target(matrix: Matrix, options: NibrsOptions) -> str:
    if options.target:
        return matrix.key_of(options.target)
    if options.offenses:
        return ALL
    counts = matrix.counts.loc[with_rates(matrix, options).index]
    known = [key for key in dict.fromkeys([*TARGETS, *counts]) if key in counts and counts[key].notna().all()]
    # Every drug offense is "with a drug offense", which makes that no target among them.
    telling = [key for key in known if (counts[key] < matrix.agencies["total"][counts.index]).any()]
    return next((key for key in telling if has_enough_events(counts[key])), (known or list(counts))[0])


def rank(matrix: Matrix, options: NibrsOptions) -> Ranking:
    return _rank(matrix, choose_target(matrix, options), options.columns, options.min_population)


@cached
def _rank(matrix: Matrix, target: str, column_set: str, min_population: int) -> Ranking:
    agencies = with_rates(matrix, NibrsOptions(min_population=min_population))
    _require(matrix, agencies, target, min_population)
    agencies = agencies[matrix.counts.loc[agencies.index, target].notna()]
    counts, person_years = matrix.counts.loc[agencies.index], agencies["person_years"].to_numpy()
    rates = counts.div(person_years, axis=0)
    columns = usable_columns(matrix, rates, column_set, target)
    events, totals = counts[target].to_numpy(), agencies["total"].to_numpy(float)
    table = agencies.assign(
        events=events.astype(int), overall_rate=PER * totals / person_years, likelihood=np.nan
    )
    table[["rate", "low", "high"]] = np.nan
    if events.any():
        shrunk = shrunk_rates(events, person_years)
        table = table.assign(rate=PER * shrunk.rate, low=PER * shrunk.low, high=PER * shrunk.high)
    table["above"] = table["low"] > PER * events.sum() / person_years.sum()
    varies = rates[target].std() > 0 and table["overall_rate"].std() > 0
    with_overall = rates[target].corr(table["overall_rate"]) if varies else np.nan
    rare = [key for key in columns.used if counts[key].sum() < FEWEST_EVENTS]
    declined, test = None, None
    if len(agencies) < FEWEST_TO_RANK:
        declined = "jurisdictions"
    elif not has_enough_events(counts[target]):
        declined = "events"
    elif target not in columns.used:
        declined = "constant"
    else:
        at = columns.used.index(target)
        table["likelihood"] = likelihood_index(rates[columns.used].to_numpy(), at)
        test = placebo_test(
            counts[columns.used].to_numpy(), totals, person_years, at, np.random.default_rng(0)
        )
    table = table.sort_values(["likelihood", "name"], ascending=[False, True])
    table["rank"] = table["likelihood"].round(12).rank(method="min", ascending=False).astype("Int64")
    between = pd.DataFrame(correlations(rates[columns.used].to_numpy()), columns.used, columns.used)
    return Ranking(
        target,
        table,
        between,
        test,
        declined,
        columns.lacking,
        columns.constant,
        min_population,
        rare,
        with_overall,
    )


def _require(matrix: Matrix, agencies: pd.DataFrame, target: str, min_population: int) -> None:
    if matrix.agencies["person_years"].isna().all():
        raise InputError(
            "No jurisdiction has a population, so there are no rates to rank or correlate. Add a 'population' "
            "column. The counts, and clusters on shares, need none."
        )
    if agencies.empty:
        raise InputError(
            f"No jurisdiction has {min_population:,} residents or more. Lower the smallest population."
        )
    if matrix.counts.loc[agencies.index, target].isna().all():
        stand_in = matrix.attributes.get(STAND_INS.get(target, ""))
        raise InputError(
            f"{matrix.attributes[target].label} is not in this file, which is not the same as none. "
            + (f"The nearest thing to it is '{stand_in.label}'." if stand_in else "Choose another target.")
        )
