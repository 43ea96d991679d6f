"""Every result at once, as `beatlens nibrs` gives it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd

from analytics.errors import InputError, Question
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.methods.offenses import TOTALS
from analytics.nibrs.options import NibrsOptions
from analytics.nibrs.run.agencies import own_agency
from analytics.nibrs.run.counting import assault_codes, count_matrix, source_notes
from analytics.nibrs.run.grouping import chosen_agency, cluster, profiles
from analytics.nibrs.run.ranking import choose_target, rank
from analytics.nibrs.run.standing import Standing, offense_figures, standing
from analytics.nibrs.views import clusters, quality, sentences, tables
from analytics.nibrs.views import standing as standings
from analytics.store.nibrs import File

_RANKING_KEYS = {
    "likelihood": "index",
    "rank": "rank",
    "events": "events",
    "rate": "shrunk_rate",
    "low": "rate_low",
    "high": "rate_high",
    "overall_rate": "overall_rate",
}


@dataclass
class NibrsReport:
    agencies: pd.DataFrame  # by ORI, each with its counts and results
    facts: dict[str, Any]
    findings: list[str]
    notes: list[str]
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)  # by file stem
    workbook: Callable[[], bytes] | None = None  # of an agency and its peers


def full_report(files: Sequence[File], options: NibrsOptions) -> NibrsReport:
    """An analysis that the data cannot bear leaves a sentence saying why, and the rest still runs."""
    matrix = count_matrix(files, options.offenses)
    target = choose_target(matrix, options)
    facts = {"files": [file.name for file in files], "target": target, "ranking": None, "clusters": None}
    notes = [*source_notes(matrix, files), *quality.lacking(files), *quality.gaps(matrix, files)]
    report = NibrsReport(_counts(matrix, files), facts, [quality.summary(matrix)], notes)
    report.tables["matrix"] = tables.matrix_table(matrix)
    figures, mine = offense_figures(files), own_agency(matrix.agencies, options.agency)
    report.agencies = report.agencies.join(_offenses(figures))
    if mine:
        _add_standing(report, standing(matrix.agencies, figures, options), files)
    elif options.peers:
        raise Question("Peers are those of one agency. Which is yours?", "--agency")
    for add in (_add_ranking, _add_clusters, *[_add_alike] * bool(mine)):
        try:
            add(report, matrix, options, mine)
        except InputError as error:
            report.findings.append(str(error))
    report.findings, report.notes = (list(dict.fromkeys(said)) for said in (report.findings, report.notes))
    return report


def _counts(matrix: Matrix, files: Sequence[File]) -> pd.DataFrame:
    """The assault counts are of assaults whatever the offenses chosen, and null where the files cannot tell."""
    table = matrix.agencies[["name", "population", "months", "incidents", "total"]]
    counted = pd.DataFrame(index=table.index)
    if codes := assault_codes(files):
        assaults = matrix if matrix.subject == "assaults" else count_matrix(files, codes)
        counted = assaults.counts.reindex(columns=["hate_crime", "argument"]).join(assaults.agencies)
    names = {
        "total": "assault_incidents",
        "victims": "assault_victims",
        "hate_crime": "bias_assaults",
        "argument": "argument_assaults",
    }
    counted = counted.reindex(columns=list(names)).rename(columns=names).astype("Int64")
    table = table.rename(columns={"total": "chosen_incidents"}).convert_dtypes().join(counted)
    return table.assign(**dict.fromkeys([*_RANKING_KEYS.values(), "cluster", "cluster_reliable"]))


def _offenses(figures: pd.DataFrame) -> pd.DataFrame:
    """For each agency, its offenses and its cleared ones by code, over all the years. What is not known is None."""
    sums = (
        figures[~figures["code"].isin(list(TOTALS))]
        .groupby(["ori", "code"])[["count", "cleared"]]
        .sum(skipna=False)
    )
    columns = {
        name: {
            ori: {code: None if pd.isna(n) else int(n) for code, n in row.items()}
            for ori, row in sums[own].unstack().iterrows()
        }
        for name, own in (("offenses", "count"), ("cleared", "cleared"))
    }
    return pd.DataFrame(columns)


def _add_standing(report: NibrsReport, found: Standing, files: Sequence[File]) -> None:
    report.findings.insert(0, f"{standings.sentence(found)} {standings.who(found)}")
    report.notes += [*standings.warnings(found, files), *standings.notes(found)[1:]]
    report.tables["standing"] = standings.offense_table(found)
    report.workbook = partial(standings.workbook, found, files)
    shown = found.own.filter(regex="^(code|offense|year|unit|count|(peers_)?(rate|clearance)(_rank|_of)?)$")
    report.facts["standing"] = {"peers": list(found.agencies.index[1:]), "offenses": shown.to_dict("records")}


def _add_alike(report: NibrsReport, matrix: Matrix, options: NibrsOptions, mine: str | None) -> None:
    compared = profiles(matrix, options)
    found = compared.peers(chosen_agency(matrix, compared, mine))
    report.tables["peers"] = tables.peer_table(matrix, found)
    report.facts["peers"] = found.reset_index().to_dict("records")
    report.findings.append(sentences.closest(matrix.agencies["name"][mine], report.tables["peers"]))


def _add_ranking(report: NibrsReport, matrix: Matrix, options: NibrsOptions, mine: str | None) -> None:
    ranking = rank(matrix, options)
    report.agencies[list(_RANKING_KEYS.values())] = ranking.table[list(_RANKING_KEYS)].astype(
        {"events": "Int64"}
    )
    report.findings.append(sentences.ranked(matrix, ranking, mine))
    report.notes += sentences.index_notes(matrix, ranking) + sentences.left_out(matrix, ranking)
    report.tables["index"] = tables.index_table(matrix, ranking)
    if ranking.declined != "jurisdictions":
        report.tables["correlations"] = tables.correlation_table(matrix, ranking.correlations)
    if test := ranking.test:
        character = ranking.correlations[ranking.target].to_dict()
        report.facts["ranking"] = vars(test) | {"tells_more": test.tells_more, "character": character}


def _add_clusters(report: NibrsReport, matrix: Matrix, options: NibrsOptions, mine: str | None) -> None:
    found = cluster(matrix, options)
    report.agencies[["cluster", "cluster_reliable"]] = found.table[["cluster", "holds"]].astype(object)
    report.findings.append(clusters.sentence(found, mine=mine))
    report.notes += [sentences.compared(matrix, found.profiles), *sentences.left_out(matrix, found.profiles)]
    report.tables["clusters"] = clusters.membership_table(found)
    report.tables["cluster_marks"] = clusters.cluster_table(
        matrix, found, [*map(found.profiles.marks, found.members)], mine
    )
    report.facts["clusters"] = {
        "method": found.method,
        "basis": options.basis,
        "reliable": found.stability.reliable,
        "agreement": found.stability.agreement,
        "stability": dict(zip(found.names, found.stability.scores, strict=True)),
    }
