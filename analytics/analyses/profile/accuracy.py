"""Findings about the solved cases: how far offenders travel, and which method finds them soonest."""

from dataclasses import dataclass

from analytics.analyses.context import Context
from analytics.analyses.findings import finding
from analytics.analyses.profile import compute
from analytics.analyses.profile.stored import Stored
from analytics.memory import remembered
from analytics.profiling import significance
from analytics.profiling.diagnostics import Diagnosis
from analytics.profiling.settings import AUTOMATIC, DISTANCES, Settings
from analytics.store.trips import Placed, count_trips
from analytics.views.exports import Download, csv_bytes, table_download, zip_bytes
from analytics.views.finding import Finding
from analytics.views.profile import charts, diagnosis
from analytics.views.profile.sentences import decay_text
from analytics.words import counted


@dataclass(frozen=True)
class AccuracyOptions:
    settings: Settings = AUTOMATIC


@finding("profile", "How far offenders travel")
def calibration(context: Context, options: AccuracyOptions) -> Finding:
    settings, units = options.settings, context.units
    cases, profiler = compute.calibrate(Stored.of(context, settings).load(), settings)
    solved, lengths = cases.solved, profiler.lengths
    placed = Placed(solved.home_zone, solved.crime_zone, solved.trips, len(cases.zones), ())
    notes = [f"The curve is {decay_text(profiler.decay)}. Distance: {DISTANCES[settings.distance].lower()}."]
    if profiler.decay_name != "calibrated":
        notes.append(
            "To profile with it, choose this decay in the expert settings and fit it to the solved cases."
        )
    if lengths.trips < solved.trips.sum():
        notes.append(f"An even sample of {counted(round(lengths.trips), 'trip')} was measured.")
    return Finding(
        f"Half of the {counted(round(solved.trips.sum()), 'solved trip')} ended within "
        f"{units.distance(lengths.median_m)} of the offender's home.",
        charts=[charts.trip_lengths_chart(lengths, profiler.decay, units)],
        notes=[*notes, "The chart leaves out the longest 2% of trips.", *cases.notes],
        downloads=[
            table_download(
                "Origin-destination matrix", "matrix", lambda: count_trips(placed).table(cases.zones)
            )
        ],
    )


@finding("profile", "Which method suits this agency")
def best_method(context: Context, options: AccuracyOptions) -> Finding:
    found = _diagnosis(Stored.of(context, options.settings), options.settings)
    shown = list(dict.fromkeys(["auto", "jtc", "product", "cmd", significance.verdict(found.scores).lowest]))

    def everything() -> bytes:
        return zip_bytes(
            {f"{name}.csv": csv_bytes(table) for name, table in diagnosis.diagnosis_files(found).items()}
        )

    return Finding(
        diagnosis.verdict_sentence(found),
        found.warnings,
        charts=[
            charts.gain_chart(found.scores, shown),
            charts.coverage_chart(found.scores, [method for method in shown if method != "cmd"]),
        ],
        table=diagnosis.summary_table(found, context.units),
        notes=diagnosis.diagnosis_notes(found, context.units),
        downloads=[Download("Both matrices, summaries and tests", "diagnostics.zip", everything)],
    )


@finding("profile", "By crime type")
def by_crime_type(context: Context, options: AccuracyOptions) -> Finding:
    table = diagnosis.crime_type_table(
        _diagnosis(Stored.of(context, options.settings), options.settings), context.units
    )
    if table.empty:
        return Finding("The solved cases have no offense column, so they cannot be split by type.")
    return Finding(
        "Each offender counts under the offense that they committed most.",
        table=table,
        notes=["Another method is advised only where it beats the automatic one by more than chance."],
    )


@finding("profile", "Levine's summaries and Bennell's tests")
def statistics(context: Context, options: AccuracyOptions) -> Finding:
    found = _diagnosis(Stored.of(context, options.settings), options.settings)
    tests = significance.tests(found.scores)
    differ = tests.p.iloc[0] < significance.SIGNIFICANT
    return Finding(
        f"The methods' errors differ by {'more' if differ else 'no more'} than chance.",
        table=diagnosis.levine_table(found, context.units),
        notes=diagnosis.tests_notes(tests),
    )


@remembered
def _diagnosis(stored: Stored, settings: Settings) -> Diagnosis:
    return compute.diagnose(stored.load(), settings)
