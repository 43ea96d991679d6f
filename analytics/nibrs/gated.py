"""The counts and results that the jurisdictions' findings and settings are handed."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analytics.analysis.context import Context
from analytics.analysis.gate import gated
from analytics.core.privacy import SMALLEST_COUNT, Gate
from analytics.nibrs.methods.attributes import ALL, TARGETS
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.methods.results import Clusters, Profiles, Ranking, has_enough_events
from analytics.nibrs.options import NibrsOptions
from analytics.nibrs.run import grouping
from analytics.nibrs.run.counting import chosen_files, stored_matrix
from analytics.nibrs.run.ranking import choose_target, rank, with_rates
from analytics.nibrs.run.standing import Standing, stored_standing
from analytics.nibrs.views.tables import unknown_shares
from analytics.store.items import Item


@gated
def files(context: Context, gate: Gate, names: tuple[str, ...]) -> list[Item]:
    """The reader's notes count rows, so they are detail."""
    return [
        replace(file, sealed=gate.closed, meta={**file.meta, "notes": gate.detail(file.meta["notes"]) or []})
        for file in chosen_files(context, names)
    ]


@gated
def matrix(context: Context, gate: Gate, options: NibrsOptions) -> Matrix:
    """An attribute's values add up to an agency's total, so a closed gate lets only the totals through."""
    whole = stored_matrix(context, options)
    if not gate.closed:
        return whole
    folds, totals = whole.folds[:, :, :1] * np.nan, whole.fold_totals * np.nan
    return replace(whole, agencies=_agencies(gate, whole.agencies), folds=folds, fold_totals=totals)


@gated
def unknowns(context: Context, gate: Gate, options: NibrsOptions) -> dict[str, float]:
    """The share of all agencies' incidents in which each thing is unknown."""
    whole, shares = stored_matrix(context, options), {}
    for name, key in unknown_shares(whole).items():
        unknown = whole.counts[key].dropna()
        if (among := whole.agencies["total"][unknown.index].sum()) and not gate.is_few(unknown.sum()):
            shares[name] = unknown.sum() / among
    return shares


@gated
def ranking(context: Context, gate: Gate, options: NibrsOptions) -> Ranking:
    """Beside a population, a rate gives its count away. A rare attribute's correlations point to its places."""
    whole = stored_matrix(context, options)
    found = rank(whole, options)
    table = _agencies(gate, found.table).astype({"events": float})
    table.loc[gate.is_few(found.table["events"]), ["events", "rate", "low", "high"]] = np.nan
    table.loc[table["total"].isna(), "overall_rate"] = np.nan
    between = found.correlations.copy()
    rare = gate.is_few(whole.counts.loc[table.index, list(between)].sum())
    between.loc[rare], between.loc[:, rare] = np.nan, np.nan
    return replace(
        found,
        table=table,
        correlations=between,
        rare=[key for key in found.rare if between[key].notna().any()],
    )


@gated
def clusters(
    context: Context, gate: Gate, options: NibrsOptions
) -> tuple[Clusters, list[pd.DataFrame], list[Clusters]]:
    """The clusters, what marks each, and those of every method."""
    whole = stored_matrix(context, options)
    found = grouping.cluster(whole, options)
    marks = [_marks(gate, found.profiles, rows) for rows in found.members]
    described = _described(gate, found.profiles)
    return (
        replace(found, profiles=described),
        marks,
        [replace(each, profiles=described) for each in grouping.by_method(whole, options)],
    )


@gated
def standing(context: Context, gate: Gate, options: NibrsOptions) -> Standing:
    whole, stored = stored_matrix(context, options), chosen_files(context, options.files)
    found = stored_standing(whole, stored, replace(options, charted=None), gate)
    return replace(found, agencies=_agencies(gate, found.agencies))


@dataclass(frozen=True)
class Peers:
    compared: Profiles
    ori: str
    table: pd.DataFrame
    own_marks: pd.DataFrame
    their_marks: pd.DataFrame


@gated
def peers(context: Context, gate: Gate, options: NibrsOptions) -> Peers:
    whole = stored_matrix(context, options)
    compared = grouping.profiles(whole, options)
    ori = grouping.chosen_agency(whole, compared, options.agency)
    found = compared.peers(ori)
    own, theirs = (
        compared.agencies.index.get_indexer(oris) for oris in ([ori], found.index if len(found) else [ori])
    )
    return Peers(
        _described(gate, compared), ori, found, _marks(gate, compared, own), _marks(gate, compared, theirs)
    )


@gated
def targets(context: Context, gate: Gate, options: NibrsOptions) -> tuple[dict[str, str], str]:
    """Every attribute, the usual targets first, each marked if it cannot be ranked; and the default."""
    whole = stored_matrix(context, options)
    counts = whole.counts.loc[with_rates(whole, options).index]

    def label(key: str) -> str:
        if whole.counts[key].isna().all():
            return f"{whole.attributes[key].label} (not in this file)"
        thin = len(counts) > 0 and not has_enough_events(counts[key])
        return whole.attributes[key].label + " (too few events)" * thin

    keys = [key for key in (ALL, *TARGETS, *whole.attributes) if key in whole.attributes]
    return {key: label(key) for key in keys}, choose_target(whole, options)


def _agencies(gate: Gate, agencies: pd.DataFrame) -> pd.DataFrame:
    if not gate.closed:
        return agencies
    blank = gate.counts(agencies["total"]) * 0
    return agencies.assign(
        **{name: gate.counts(agencies[name]) + blank for name in ("incidents", "total", "victims")}
    )


def _described(gate: Gate, compared: Profiles) -> Profiles:
    """Who was compared on what, without the counts."""
    nothing = np.zeros(0)
    agencies, counts = _agencies(gate, compared.agencies), compared.counts[:0]
    return replace(
        compared, agencies=agencies, counts=counts, bases=nothing, typical=nothing, values=nothing, halves=[]
    )


def _marks(gate: Gate, compared: Profiles, rows: np.ndarray) -> pd.DataFrame:
    """A mean of a few agencies' shares gives their counts away, so it takes several, or none with few."""
    marks = compared.marks(rows)
    counts = compared.counts.iloc[rows][marks.index].to_numpy()
    hidden_among_enough = ~gate.is_few(counts).any(axis=0) | ((counts > 0).sum(axis=0) >= SMALLEST_COUNT)
    return marks[~gate.is_few(marks["count"]) & hidden_among_enough]
