"""Offenses and clearances as the FBI counts them, for an agency and its peers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analytics.core.cache import cached
from analytics.core.privacy import OPEN, Gate
from analytics.errors import InputError
from analytics.nibrs.methods import peers
from analytics.nibrs.methods.attributes import ALL, OFFENSE
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.methods.offenses import PER_VEHICLE, PER_VICTIM, TOTALS, against, totals_with
from analytics.nibrs.options import NibrsOptions
from analytics.nibrs.run.agencies import find_agency, roster_of
from analytics.nibrs.run.counting import count_matrix, offense_names
from analytics.store import nibrs as store
from analytics.store.items import Item
from analytics.store.nibrs import File


@dataclass(frozen=True, eq=False)
class Standing:
    agencies: pd.DataFrame  # the agency, then its peers, as in a matrix
    usual: list[str]  # the peers that its size and type give
    figures: pd.DataFrame  # from `peers.ranked`, in the years that it reported, and the totals first

    @property
    def ori(self) -> str:
        return str(self.agencies.index[0])

    @cached_property
    def own(self) -> pd.DataFrame:
        return peers.against_peers(self.figures, self.ori)

    @property
    def offenses(self) -> dict[str, str]:
        """Their names by code, its commonest first and the totals last."""
        own = self.own.assign(total=lambda rows: rows["code"].isin([*TOTALS, ALL]))
        own = own.sort_values(["total", "count"], ascending=[True, False], kind="stable")
        return dict(zip(own["code"], own["offense"], strict=True))


def offense_figures(files: Sequence[File]) -> pd.DataFrame:
    """A row for each `ori`, `year` and `code`, zeros too: `offense`, `unit`, `count`, `cleared` and who reported."""
    roster, names, parts = roster_of(files), offense_names(files), []
    for file in files:
        own = roster[(roster["file"] == file.name) & (roster["months"] > 0)]
        years = sorted({f"{year:.0f}" for year in own["year"].dropna()})
        reported = own.assign(person_years=own["person_years"].mask(own["covered"])).groupby("ori")
        about = reported[["months", "person_years"]].sum(min_count=1).join(reported["population"].last())
        counts = (_plain_counts if store.is_plain(file) else _zip_counts)(file, about.index, names)
        parts.append(counts.join(about, on="ori").assign(year="–".join(years[:1] + years[1:][-1:])))
    figures = pd.concat(parts, ignore_index=True)
    return figures.assign(order=pd.factorize(figures["code"])[0]).sort_values(
        ["order", "year"], kind="stable"
    )


@cached
def _stored_figures(files: tuple[Item, ...]) -> pd.DataFrame:
    return offense_figures(files)


@cached
def stored_standing(matrix: Matrix, files: tuple[Item, ...], options: NibrsOptions, gate: Gate) -> Standing:
    """The page's settings and both its findings ask for it."""
    return standing(matrix.agencies, _stored_figures(files), options, gate)


def _zip_counts(file: File, oris: pd.Index, names: dict[str, str]) -> pd.DataFrame:
    counts = store.offense_counts(file, PER_VICTIM, PER_VEHICLE)
    totals = (
        counts.assign(code=counts["code"].map(totals_with)).explode("code").groupby(["ori", "code"]).sum()
    )
    codes = [*(total for total in TOTALS if any(total in totals_with(code) for code in names)), *names]
    every = pd.MultiIndex.from_product([oris, codes], names=["ori", "code"])
    rows = pd.concat([totals, counts.set_index(["ori", "code"])]).reindex(every, fill_value=0).reset_index()
    units = TOTALS | dict.fromkeys(PER_VICTIM, "victims")
    units[PER_VEHICLE] = "vehicles" if "vehicles" in file.files else "offenses"
    return rows.assign(
        cleared=rows["cleared"] if "cleared" in file.files else np.nan,
        offense=rows["code"].map(names).fillna(rows["code"]),
        unit=rows["code"].map(units).fillna("offenses"),
    )


def _plain_counts(file: File, oris: pd.Index, _names: dict[str, str]) -> pd.DataFrame:
    """A plain table knows only incidents: all, and by offense or by column of counts."""
    matrix = count_matrix([file], ["all"])
    keys = [ALL, *(key for key, each in matrix.attributes.items() if each.family in (OFFENSE, "Count"))]
    rows = matrix.counts.loc[oris, keys].reset_index().melt("ori", var_name="code", value_name="count")
    labels = {key: matrix.attributes[key].label.removeprefix(f"{OFFENSE}: ") for key in keys}
    return rows.assign(cleared=np.nan, offense=rows["code"].map(labels), unit="incidents")


def standing(
    agencies: pd.DataFrame, figures: pd.DataFrame, options: NibrsOptions, gate: Gate = OPEN
) -> Standing:
    """`agencies` are a matrix's. With no agency named, it is the busiest that has a population."""
    busiest = (
        agencies.assign(rated=agencies["person_years"].notna()).sort_values(["rated", "incidents"]).index[-1]
    )
    ori = find_agency(agencies, options.agency or busiest)
    if not len(years := figures["year"][figures["ori"] == ori].unique()):
        raise InputError(
            f"{agencies['name'][ori]} has no reports in these files. Add a year in which it reported."
        )
    alongside = agencies.loc[figures["ori"][figures["year"] == max(years)].unique()]
    usual = peers.closest(alongside, ori, options.peer_count, options.any_type)
    group = list(dict.fromkeys([ori, *([find_agency(agencies, each) for each in options.peers] or usual)]))
    rows = figures[figures["ori"].isin(group) & figures["year"].isin(years)]
    # That an offense is listed at all says that one of them had it.
    together = rows.groupby("code")["count"].transform("sum")
    listed = _gated(rows, gate)[(together > 0) & ~gate.is_few(together)]
    return Standing(agencies.loc[group], usual, peers.ranked(listed))


def _gated(rows: pd.DataFrame, gate: Gate) -> pd.DataFrame:
    """Offenses add up to their totals. A clearance rate gives away both the cleared and the rest."""
    parts = ~rows["code"].isin(list(TOTALS)) & (rows["code"] != ALL)
    own = rows[parts]
    sums = [own["ori"] + own["year"] + label for label in (own["code"].map(against), own["code"].str[:2])]

    def hidden(counts: pd.Series) -> pd.Series:
        few = pd.Series(gate.is_few(counts), rows.index)
        few[parts] = np.isnan(gate.counts(counts[parts], *sums))
        return few & counts.notna()

    no_count = hidden(rows["count"])
    no_clearance = no_count | hidden(rows["cleared"]) | hidden(rows["count"] - rows["cleared"])
    return rows.assign(
        count=rows["count"].mask(no_count),
        cleared=rows["cleared"].mask(no_clearance),
        rate_withheld=no_count,
        clearance_withheld=no_clearance,
    )
