"""The findings about alerts, their record, and a series."""

from dataclasses import replace

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.gated import focus
from analytics.analysis.gazetteer import gazetteer_in
from analytics.analysis.register import finding
from analytics.analysis.series import SeriesChoice, filed, numbered_points
from analytics.core import words
from analytics.core.options import option
from analytics.errors import InputError
from analytics.patterns import behind
from analytics.patterns.options import LinkOptions, ReplayOptions, ScanOptions
from analytics.patterns.run import linking
from analytics.patterns.run.replay import replay
from analytics.patterns.run.selection import scan_warnings
from analytics.patterns.run.tracking import watched
from analytics.patterns.views import drawings, sentences, tables
from analytics.render.colors import ORANGE
from analytics.render.exports import layer_downloads, table_download
from analytics.render.finding import Behind, Finding
from analytics.render.listing import incident_tips
from analytics.render.maps import Features, Map


class AlertOptions(ScanOptions):
    alert: str = option("", "Alert", "Its `key`. With none, the first.", page_only=True)


class SeriesLinkOptions(LinkOptions):
    series: SeriesChoice = option(SeriesChoice(), "Series", "", page_only=True)


@finding("patterns.alerts", "Alerts")
def alerts(context: Context, options: ScanOptions) -> Finding:
    found, gazetteer = watched(context, options), gazetteer_in(context)
    result = Finding(
        sentences.summary(found),
        scan_warnings(context.incidents, found),
        notes=sentences.scan_notes(found, context.units),
    )
    if not (live := found.live):
        return result
    tips = [sentences.alert_sentence(each, gazetteer) for each in live]
    marks = drawings.alert_marks(live, tips, [str(each.number or "") for each in live])
    return replace(
        result,
        map=Map(marks, backdrop(context), focus(context)),
        table=tables.alert_table(live, found, gazetteer),
        downloads=layer_downloads(
            "alerts", lambda: tables.alert_layer(live, gazetteer), (".csv", ".geojson")
        ),
    )


@finding("patterns.alert", "A closer look")
def alert(context: Context, options: AlertOptions) -> Finding:
    found = watched(context, options)
    if (chosen := found.with_key(options.alert)) is None:
        raise InputError("That alert has ended. The Patterns page has today's.")
    common, gazetteer = linking.in_common(chosen.crimes, context.whole), gazetteer_in(context)
    table = tables.case_table(filed(chosen.crimes, context.whole, common.columns), common.columns)
    return Finding(
        sentences.alert_sentence(chosen, gazetteer),
        [chosen.doubt] if chosen.doubt else [],
        map=Map(drawings.alert_layers(chosen), backdrop(context)),
        charts=[drawings.timeline(chosen)],
        table=table,
        notes=[
            f"{words.days(*chosen.span)}. A cluster is not yet a series: read its reports before linking them."
        ],
        downloads=[table_download("CSV", "alert", table)],
        behind=Behind(behind.incidents_of(chosen, context.filter)),
        points=sentences.alert_points(chosen, found, common, gazetteer),
    )


@finding("patterns.record", "How its alerts did here")
def record(context: Context, options: ReplayOptions) -> Finding:
    found = replay(context.incidents, options)
    table = tables.record_table(found)
    return Finding(
        sentences.record_sentence(found),
        charts=[drawings.record_chart(found)] if found.weeks["alerts"].any() else [],
        table=table,
        notes=sentences.record_notes(found),
        downloads=[table_download("CSV", "track-record", table)],
    )


@finding("patterns.series", "The series", filtered=False)
def series(context: Context, options: SeriesLinkOptions) -> Finding:
    crimes, whole = options.series.load(context), context.whole if context.dataset else None
    common = whole and linking.in_common(crimes, whole, options.columns)
    rows = filed(crimes, whole, columns := common.columns if common else ())
    table = tables.case_table(rows, columns)
    table.insert(0, "No.", rows.index + 1)
    marks, missing = numbered_points(crimes, range(len(crimes))), int(rows["incident"].isna().sum())
    return Finding(
        sentences.series_sentence(rows, gazetteer_in(context)),
        map=Map([marks], backdrop(context)) if len(marks.geometry) else None,
        table=table.loc[rows.sort_values("start", ascending=False, kind="stable").index],
        notes=[f"Not in the dataset, and so without its further columns: {words.counted(missing, 'crime')}."]
        * bool(whole and missing),
        downloads=[table_download("CSV", "series", table)],
        points=[sentences.spread(rows), *([sentences.in_common(common)] if common else [])],
    )


@finding("patterns.candidates", "Incidents that may belong", filtered=False)
def candidates(context: Context, options: SeriesLinkOptions) -> Finding:
    crimes = options.series.load(context)
    found = linking.candidates(crimes, context.whole, options)
    sentence, notes = sentences.candidates_sentence(found), [sentences.candidates_note(found)]
    if (rows := found.rows).empty:
        return Finding(sentence, notes=notes)
    table, mapped = tables.candidate_table(found, context.units), rows.dropna(subset="lon")
    marks = Features.points(
        "May belong, by rank", mapped["lon"], mapped["lat"], color=ORANGE, tips=incident_tips(mapped),
        labels=[*map(str, mapped["rank"])],
    )  # fmt: skip
    own = replace(numbered_points(crimes, range(len(crimes))), labels=None)
    return Finding(
        sentence,
        map=Map([own, marks], backdrop(context)) if len(mapped) else None,
        table=table,
        notes=notes,
        downloads=[table_download("CSV", "may-belong", table)],
        pinned=len(mapped) == len(rows),
    )
