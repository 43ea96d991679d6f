"""The Overview's findings: what changed, where and when."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analytics.analysis import gated as shared
from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.register import finding
from analytics.core import words
from analytics.core.privacy import count_text
from analytics.errors import InputError
from analytics.overview import behind, gated
from analytics.overview.gated import BUSY_HOURS
from analytics.overview.methods.expected import MEMORY
from analytics.overview.options import GROUPS, OverviewOptions
from analytics.overview.run.places import MOST_RECENT, last_days, repeat_table
from analytics.overview.views import charts, sheet
from analytics.overview.views.headline import headline_sentence, headline_tables, headline_warnings
from analytics.render.colors import BLUE, RED, Scale
from analytics.render.exports import Download, table_download
from analytics.render.finding import Behind, Finding
from analytics.render.listing import incident_table, incident_tips
from analytics.render.maps import Features, Map
from analytics.spatial.projection import extent
from analytics.store.letterhead import agency_of

MOST_POINTS = 157


@finding("overview.headline", "The latest figures", public=True)
def headline(context: Context, options: OverviewOptions) -> Finding:
    asked = headline_tables(options.as_usual(context.workspace.preferences()), shared.contents(context).areas)
    tables = [gated.periods(context, each) for each in asked]
    found, titles = tables[0], sheet.titles(tables[0])
    return Finding(
        headline_sentence(tables),
        warnings=headline_warnings(found),
        figures=[(titles[p.name], count_text(found.counts[p.name].iloc[0])) for p in found.periods],
        behind=behind.headline(context.filter, found),
    )


@finding("overview.table", "CompStat sheet", public=True)
def table(context: Context, options: OverviewOptions) -> Finding:
    options, has_areas = options.as_usual(context.workspace.preferences()), shared.contents(context).areas
    if options.by != "offense" and not has_areas:
        raise InputError("These incidents name no beat or district. Add a layer of them on the Data page.")

    def sheet_by(by: str) -> sheet.CompStat:
        asked = replace(options, by=by)
        return sheet.compstat(gated.periods(context, asked), gated.usual(context, asked), options.against)

    def workbook() -> bytes:
        sheets = {by: sheet_by(by) for by in (GROUPS if has_areas else ["offense"])}
        return sheet.workbook(sheets, agency_of(context.workspace), shared.selection(context))

    shown = sheet_by(options.by)
    notes = sheet.sheet_notes(shown)
    if undated := gated.undated(context):
        notes.append(f"Left out: {words.counted(undated, 'incident')} without a date.")
    return Finding(
        sheet.sheet_sentence(shown),
        title=f"CompStat sheet by {GROUPS[options.by].lower()}",
        warnings=sheet.sheet_warnings(shown),
        table=shown.table,
        look=shown.look,
        notes=notes,
        downloads=[
            Download("Excel workbook", "compstat.xlsx", workbook, primary=True),
            table_download("CSV", "changes", shown.table.round(1)),
        ],
        behind=behind.periods(context.filter, shown),
    )


@finding("overview.weekly", "The trend", public=True)
def weekly(context: Context, options: OverviewOptions) -> Finding:
    days, unit = shared.coverage(context), "month" if shared.contents(context).months_only else "week"
    rows = (
        gated.trend(context, unit, options.as_usual(context.workspace.preferences()))
        .tail(MOST_POINTS)
        .reset_index()
    )
    if rows.empty:
        raise InputError(
            f"The data ends on {words.day(days.last)}, before the chosen dates. Choose earlier ones."
        )
    judged = rows[~rows["Incomplete"]].dropna()
    notes = [f"The band is where 95% of {unit}s should fall, from the 8 {unit}s before each."]
    if len(judged):
        inside = judged["Incidents"].between(judged["Low"], judged["High"]).mean()
        notes.append(f"Here {words.percent(inside)} of {words.counted(len(judged), unit)} did.")
    return Finding(
        _last_point(rows.iloc[-1], unit),
        warnings=days.warnings(rows["Ending"].iloc[-MEMORY - 1 :].min().date())
        if rows.iloc[-1].isna().any()
        else (),
        charts=[charts.weekly_chart(rows, unit)],
        notes=notes,
        downloads=[table_download("CSV", f"{unit}s", rows)],
        behind=behind.trend(context.filter, rows["Ending"], unit),
    )


def _last_point(point: pd.Series, unit: str) -> str:
    said = f"The {unit} to {words.day(point['Ending'])} had {count_text(point['Incidents'], 'incident')}"
    if point["Incomplete"]:
        return f"{said} so far, and is incomplete."
    if point.isna().any():
        return f"{said}."
    place = (
        "above"
        if point["Incidents"] > point["High"]
        else "below"
        if point["Incidents"] < point["Low"]
        else "within"
    )
    return f"{said}, {place} the expected {point['Low']:,.0f} to {point['High']:,.0f}."


@finding("overview.density", "Heatmap", public=True)
def density(context: Context, options: OverviewOptions) -> Finding:
    found, notes = gated.mapped(context), []
    if found.unmapped:
        notes.append(f"Not on the map: {words.counted(found.unmapped, 'incident')} without coordinates.")
    if found.far:
        notes.append(f"About {words.counted(found.far, 'incident')} far from the rest lie off the map.")
    sentence = f"The map shows where {words.counted(found.incidents, 'incident')} happened."
    if found.withheld:
        sentence += f" Another {found.withheld:,} are too scattered to show."
    if found.half_m2 and found.incidents >= 100:
        sentence += f" Half of them are concentrated in about {context.units.area(found.half_m2)}."
    return Finding(sentence, map=Map([found.surface], backdrop(context), shared.focus(context)), notes=notes)


@finding("overview.rise_and_fall", "Where it rose or fell", public=True)
def rise_and_fall(context: Context, options: OverviewOptions) -> Finding:
    found = gated.changed_squares(context, options)
    way = found.changes["way"].to_numpy(int)
    squares = Features(
        "Change beyond chance",
        found.squares,
        values=way,
        scale=Scale((-1, 1), (BLUE, RED), ("Fell", "Rose")),
        opacity=0.7,
        tips=[
            f"From {count_text(row.before)} to {count_text(row.now)}" for row in found.changes.itertuples()
        ],
    )
    under = Map([], backdrop(context))
    return Finding(
        charts.shift_sentence(found),
        warnings=shared.coverage(context).warnings(found.before[0]),
        map=Map([squares], under.backdrop, found.bounds or (under.bounds() if under.drawn() else None)),
        notes=[
            f"{words.days(*found.now)} against {words.days(*found.before)}, in squares "
            f"{context.units.distance(found.cell_m)} wide. Only incidents with coordinates count."
        ],
        behind=behind.squares(context.filter, found),
    )


@finding("overview.repeats", "Repeat addresses")
def repeats(context: Context, options: OverviewOptions) -> Finding:
    places = repeat_table(context.incidents)
    if places.empty:
        return Finding("No place had more than one of these incidents.")
    top, totals = places.head(10), places.iloc[0]
    names = places["address"].astype("string").fillna(places.get("place", ""))
    rows = pd.DataFrame(
        {
            "Rank": np.arange(len(places)) + 1,
            "Address": names,
            "Where": places.get("place") if context.layer("streets") else None,
            "Incidents": places["incidents"],
            "Share (%)": (100 * places["share"]).round(1),
            "Cumulative share (%)": (100 * places["cumulative_share"]).round(1),
            "Latest": places["latest"].dt.strftime("%Y-%m-%d"),
        }
    ).dropna(axis=1, how="all")
    notes = [
        f"In all, {words.counted(totals['all_incidents'], 'incident')} at "
        f"{words.counted(totals['all_places'], 'place')}.",
        "Where an agency rounds addresses to the block, or snaps points, a place is that block or point.",
    ]
    if left := context.incidents.summary().incidents - totals["all_incidents"]:
        notes.append(f"Left out: {words.counted(left, 'incident')} without a place.")
    pins = Features.points(
        "Repeat places, sized by incidents",
        places["lon"],
        places["lat"],
        color=RED,
        opacity=0.8,
        size=3 + 11 * np.sqrt(places["incidents"] / places["incidents"].max()).to_numpy(),
        tips=[f"{name}: {count:,}" for name, count in zip(names, places["incidents"], strict=True)],
        labels=list(rows["Rank"]),
    )
    return Finding(
        f"The top {words.counted(len(top), 'place')} had {words.percent(top['share'].sum())} of the incidents. "
        f"In all, {words.counted(totals['repeat_places'], 'place')} had more than one, which makes up "
        f"{words.percent(totals['repeat_incidents'] / totals['all_incidents'])}.",
        map=Map([pins], backdrop(context), extent(places["lon"], places["lat"]))
        if places["lon"].notna().all()
        else None,
        table=rows,
        notes=notes,
        downloads=[
            table_download("CSV", "repeat-addresses", rows.assign(lon=places["lon"], lat=places["lat"]))
        ],
        behind=behind.places(context, places),
        pinned=True,
    )


@finding("overview.recent", "Recent incidents")
def recent(context: Context, options: OverviewOptions) -> Finding:
    chosen = last_days(context.incidents)
    rows, first, last = (
        chosen.query("incidents/latest", most=MOST_RECENT),
        chosen.filter.first,
        chosen.filter.last,
    )
    count, mapped = chosen.summary().incidents, rows.dropna(subset="lon")
    when = f" for {words.days(first, last)}" if first and last else ""
    if not count:
        return Finding(f"There were none of these incidents{when}.")
    notes = [f"The list and map show the latest {len(rows):,}; the download has all."] * (count > len(rows))
    if len(mapped) < len(rows):
        notes.append(
            f"Not on the map: {words.counted(len(rows) - len(mapped), 'incident')} without coordinates."
        )
    pins = Features.points("Incidents", mapped["lon"], mapped["lat"], size=4.5, tips=incident_tips(mapped))
    download = table_download("CSV", "recent-incidents", lambda: chosen.query("incidents/latest", most=count))
    return Finding(
        f"The data has {words.counted(count, 'incident')}{when}.",
        map=Map([pins], backdrop(context), extent(mapped["lon"], mapped["lat"])) if len(mapped) else None,
        table=incident_table(rows),
        notes=notes,
        downloads=[download],
        behind=Behind(context.filter.during((first, last)) if first and last else None),
    )


@finding("overview.day_and_hour", "Day and hour", public=True)
def day_and_hour(context: Context, options: OverviewOptions) -> Finding:
    week, said = gated.week(context), []
    if week.busiest:
        hour, share = week.busiest
        said.append(
            f"The busiest {BUSY_HOURS} hours are {words.hours(hour, BUSY_HOURS)}, with "
            f"{words.percent(share)} of incidents."
        )
    if (means := week.means) is not None:
        said.append(
            f"The busiest day is {means.idxmax()}, with {means.max():,.1f} on average, "
            f"against {means.min():,.1f} on a {means.idxmin()}."
        )
    spread = "Each is spread evenly over the time in which it may have happened (aoristic)"
    notes = [f"The chart has {words.counted(week.timed, 'incident')}."]
    if week.long == 0:
        notes.append("None has a time window of over an hour, so each counts at its start.")
    else:
        notes.append(f"{spread}; for {week.long:,} that is over an hour." if week.long else f"{spread}.")
    if week.untimed:
        notes.append(f"Left out: {words.counted(week.untimed, 'incident')} without a time of day.")
    cells = week.cells.round(2).rename_axis(index="Day", columns="Hour")
    if week.block_hours > 1:
        cells = cells.rename(columns=lambda hour: f"{hour:02}–{hour + week.block_hours:02}")
        notes.append(
            f"Single hours have too few incidents, so they are joined into blocks of {week.block_hours}."
        )
    cells = cells.stack().rename("Incidents").reset_index()
    return Finding(
        " ".join(said) or "These incidents are too few to name their busiest hours or day.",
        charts=[charts.week_chart(cells)],
        notes=notes,
        downloads=[table_download("CSV", "day-and-hour", cells)],
        behind=behind.hours(context.filter, cells),
    )
