"""The findings: how my agency compares, where a pattern shows, which are alike, and what the files hold."""

from functools import partial

import pandas as pd

from analytics.analysis.context import Context
from analytics.analysis.register import finding
from analytics.core import words
from analytics.errors import InputError
from analytics.nibrs import gated
from analytics.nibrs.methods.attributes import ALL, CRIME_TYPE, OFFENSE, TARGETS
from analytics.nibrs.methods.matrix import Matrix
from analytics.nibrs.methods.results import FEWEST_EVENTS, Profiles, Ranking
from analytics.nibrs.options import AUTO, NibrsOptions
from analytics.nibrs.run.agencies import own_agency
from analytics.nibrs.run.counting import file_notes, source_notes
from analytics.nibrs.views import charts, sentences, tables
from analytics.nibrs.views import clusters as groups
from analytics.nibrs.views import standing as standings
from analytics.nibrs.views.charts import county_map
from analytics.nibrs.views.quality import gaps, lacking, summary
from analytics.render.colors import BLUE, ORANGE, Scale
from analytics.render.exports import Download, file_stem, table_download
from analytics.render.finding import Finding
from analytics.render.maps import Map
from analytics.store.nibrs import is_plain

FEW_JURISDICTIONS = 15
_HEATMAP_ROWS, _HEATMAP_COLUMNS = 100, 24
_STEADY_PEER = 0.5


@finding("nibrs.standing", "My agency and its peers", public=True)
def standing(context: Context, options: NibrsOptions) -> Finding:
    found, files = gated.standing(context, options), gated.files(context, options.files)
    table = standings.offense_table(found)
    stem = file_stem(f"{found.agencies['name'].iloc[0]} and its peers")
    return Finding(
        standings.sentence(found),
        warnings=standings.warnings(found, files),
        charts=[standings.offenses_chart(found)],
        table=table,
        notes=[*standings.notes(found), *file_notes(files, "From")],
        downloads=[
            Download("Excel", f"{stem}.xlsx", partial(standings.workbook, found, files)),
            table_download("CSV", stem, table),
        ],
    )


@finding("nibrs.agency_by_agency", "Agency by agency", public=True)
def agency_by_agency(context: Context, options: NibrsOptions) -> Finding:
    found, files = gated.standing(context, options), gated.files(context, options.files)
    if not (codes := list(found.offenses)):
        raise InputError("These agencies have no offenses to compare. Choose others.")
    code = str(options.charted if options.charted in codes else codes[0])
    return Finding(
        standings.offense_sentence(found, code),
        charts=standings.agency_charts(found, code),
        table=standings.agency_table(found, code),
        notes=[standings.NOTES, *file_notes(files, "From")],
    )


@finding("nibrs.likelihood", "Where is it highest?", public=True)
def likelihood(context: Context, options: NibrsOptions) -> Finding:
    matrix, files = gated.matrix(context, options), gated.files(context, options.files)
    mine = own_agency(matrix.agencies, options.agency)
    try:
        ranking = gated.ranking(context, options)
    except InputError as error:
        return Finding(str(error), table=tables.agency_table(matrix), notes=source_notes(matrix, files))
    visible, table = ranking.table, tables.index_table(matrix, ranking)
    shown, map_note = _rate_map(matrix, ranking, mine)
    drawn = [charts.rate_intervals(visible, matrix.counted(ranking.target), mine)] if ranking.test else []
    if ranking.test and ranking.target != ALL:
        drawn.append(charts.index_against_rate(visible, matrix.subject))
    return Finding(
        sentences.ranked(matrix, ranking, mine),
        warnings=[] if ranking.target == ALL else [*lacking(files), *_few(ranking)],
        map=shown,
        charts=drawn,
        table=table,
        notes=[
            *source_notes(matrix, files),
            *_passed_over(matrix, ranking, options),
            *sentences.index_notes(matrix, ranking),
            *gaps(matrix, files, mine),
            *sentences.left_out(matrix, ranking),
            map_note,
        ],
        downloads=[
            table_download("Index", "index", table),
            *[table_download("Matrix of counts", "matrix", tables.matrix_table(matrix))] * matrix.has_counts,
        ],
    )


def _rate_map(matrix: Matrix, ranking: Ranking, mine: str | None) -> tuple[Map | None, str]:
    """The target's shrunk rate or, where that is too thin to go by, the overall rate."""
    visible, label = ranking.table, matrix.attributes[ranking.target if ranking.test else ALL].label
    values = visible["rate" if ranking.test else "overall_rate"].round(1)
    tips = visible["name"] + values.map(lambda v: ": withheld" if pd.isna(v) else f": {v:,.1f} per 100,000")
    title = f"{label}, per 100,000 a year" + " (gray: withheld)" * bool(values.isna().any())
    return county_map(visible.assign(value=values, tip=tips), title, Scale.fitting(values), mine)


def _few(ranking: Ranking) -> list[str]:
    count = len(ranking.table)
    if ranking.declined or count >= FEW_JURISDICTIONS:
        return []
    return [f"With only {count} jurisdictions, the correlations and the index are rough."]


def _passed_over(matrix: Matrix, ranking: Ranking, options: NibrsOptions) -> list[str]:
    if options.target or ranking.target not in TARGETS:
        return []
    earlier = [key for key in TARGETS[: TARGETS.index(ranking.target)] if key in matrix.attributes]
    if not earlier:
        return []
    return [
        f"Passed over as the default target, for want of events to compare: {words.listed(matrix.labels(earlier), 9)}."
    ]


@finding("nibrs.correlations", "What goes with it", public=True)
def correlations(context: Context, options: NibrsOptions) -> Finding:
    matrix, files = gated.matrix(context, options), gated.files(context, options.files)
    ranking = gated.ranking(context, options)
    keys = list(ranking.correlations.dropna(how="all").index)
    if ranking.declined == "jurisdictions" or not keys:
        raise InputError(sentences.declined(matrix, ranking))
    between = ranking.correlations.loc[keys, keys]
    labeled = between.set_axis(matrix.labels(keys)).set_axis(matrix.labels(keys), axis=1)
    kinds = [
        key for key in keys if matrix.attributes[key].family in (CRIME_TYPE, OFFENSE) or key == ranking.target
    ]
    across = matrix.labels(kinds if len(kinds) > 2 else keys)[:_HEATMAP_COLUMNS]
    down = [*across, *(label for label in labeled if label not in across)][:_HEATMAP_ROWS]
    drawn = [
        charts.heatmap(labeled.loc[down, across], "Crime types with each other, and with every attribute")
    ]
    sentence, table = sentences.declined(matrix, ranking), None
    if ranking.test:
        target = matrix.attributes[ranking.target].label
        character = labeled[target].drop(target).sort_values(ascending=False)
        sentence = sentences.correlated(matrix, ranking, character)
        drawn.insert(
            0, charts.character_bars(character, f"The character vector of “{target}”: its strongest parts")
        )
        table = pd.DataFrame({"Attribute": character.index, "Correlation (r)": character.round(3).to_numpy()})
    count = len(ranking.table)
    note = (
        f"These are correlations between the rates of {count} jurisdictions. They describe places, not people, and "
        f"show no cause. One in twenty passes ±{sentences.chance_level(count):.2f} by chance, and nearly all rise "
        "with the overall rate."
    )
    if rare := matrix.labels(ranking.rare):
        note += f" With under {FEWEST_EVENTS} events, these are mostly chance: {words.listed(rare, 12)}."
    download = table_download("Correlations", "correlations", tables.correlation_table(matrix, between))
    return Finding(
        sentence,
        warnings=_few(ranking),
        charts=drawn,
        table=table,
        notes=[*source_notes(matrix, files), note, *sentences.left_out(matrix, ranking)],
        downloads=[download],
    )


@finding("nibrs.clusters", "Clusters", public=True)
def clusters(context: Context, options: NibrsOptions) -> Finding:
    matrix, files = gated.matrix(context, options), gated.files(context, options.files)
    found, marks, by_method = gated.clusters(context, options)
    mine, (table, scale) = own_agency(matrix.agencies, options.agency), groups.colored(found)
    shown, map_note = county_map(table, "Group (gray: none)", scale, mine) if scale.starts else (None, "")
    warnings = _unweighted(found.profiles, options)
    if mine and mine not in table.index:
        warnings.append(
            f"{matrix.agencies['name'][mine]} is too small to be grouped. The expert settings have that limit."
        )
    return Finding(
        groups.sentence(found, by_method, mine),
        warnings=warnings,
        map=shown,
        charts=[groups.dendrogram(found, mine)],
        table=groups.cluster_table(matrix, found, marks, mine) if found.partition.count else None,
        notes=[
            *source_notes(matrix, files),
            sentences.compared(matrix, found.profiles),
            groups.methods_note(found, by_method, options.method == AUTO),
            groups.STABILITY_NOTE,
            *sentences.left_out(matrix, found.profiles),
            map_note,
        ],
        downloads=[table_download("Clusters", "clusters", groups.membership_table(found))],
    )


def _unweighted(compared: Profiles, options: NibrsOptions) -> list[str]:
    dropped = options.weighted and not compared.weighted_by
    return ["The target cannot be ranked, so the attributes are not weighted by it."] * dropped


@finding("nibrs.peers", "Most like my agency", public=True)
def peers(context: Context, options: NibrsOptions) -> Finding:
    matrix, files = gated.matrix(context, options), gated.files(context, options.files)
    alike = gated.peers(context, options)
    compared, ori, found = alike.compared, alike.ori, alike.table
    name = matrix.agencies["name"][ori]
    table = tables.peer_table(matrix, found)
    places = matrix.agencies.loc[[ori, *found.index]]
    scale = Scale((0, 1), (BLUE, ORANGE), ("This agency", "Those like it"))
    shown, map_note = county_map(
        places.assign(value=1.0 * (places.index != ori), tip=places["name"]), "", scale
    )
    warnings = _unweighted(compared, options)
    if len(found) and found["stays"].iloc[:3].mean() < _STEADY_PEER:
        warnings.append("These likenesses are weak: half of the same incidents often gives other agencies.")
    return Finding(
        sentences.closest(name, table),
        warnings=warnings,
        map=shown,
        charts=[_against_peers(matrix, alike)] if len(found) else [],
        table=table,
        notes=[
            *source_notes(matrix, files),
            sentences.compared(matrix, compared),
            "“Stays on the list” is how often it does so when only a random half of the incidents is used.",
            map_note,
        ],
        downloads=[table_download("Peers", "peers", table)],
    )


def _against_peers(matrix: Matrix, alike: gated.Peers) -> object:
    own, theirs = alike.own_marks.head(8), alike.their_marks
    values = pd.DataFrame(
        {
            "This agency": own["value"],
            "Those like it": theirs["value"].reindex(own.index),
            "Typical": own["typical"],
        }
    ).set_axis(matrix.labels(list(own.index)))
    if alike.compared.basis == "shares":
        return charts.comparison_bars(100 * values, f"Percent of {matrix.subject}", "What sets it apart")
    return charts.comparison_bars(values, "Per 100,000 residents a year", "What sets it apart")


@finding("nibrs.data_quality", "Data quality", public=True)
def data_quality(context: Context, options: NibrsOptions) -> Finding:
    matrix, files = gated.matrix(context, options), gated.files(context, options.files)
    figures = [
        (f"{name} unknown".replace("unknown unknown", "unknown"), words.percent(share))
        for name, share in gated.unknowns(context, options).items()
    ]
    notes = [*source_notes(matrix, files), f"Shares unknown are of {matrix.subject} with any such unknown."]
    if not is_plain(files[0]):
        notes.append(
            "A month with under a fifth of a busy agency's usual incidents does not count as reported."
        )
    if any(file.meta["layout"] == "2021" for file in files):
        notes.append(
            "From 2021 a quiet month looks like a missing one. A month counts as missing only before an agency's "
            "start date, or where it has ten incidents a month or more otherwise."
        )
    return Finding(
        summary(matrix),
        warnings=[*lacking(files), *gaps(matrix, files, own_agency(matrix.agencies, options.agency))],
        figures=figures,
        table=tables.agency_table(matrix),
        notes=notes,
    )


@finding("nibrs.counts", "The matrix")
def counts(context: Context, options: NibrsOptions) -> Finding:
    matrix, files = gated.matrix(context, options), gated.files(context, options.files)
    table = tables.matrix_table(matrix)
    return Finding(
        f"How many of each jurisdiction's {matrix.subject} have each of {len(matrix.attributes) - 1} attributes.",
        table=table,
        notes=[*source_notes(matrix, files), "A blank is a count that the file cannot give."],
        downloads=[table_download("Matrix of counts", "matrix", table)],
    )
