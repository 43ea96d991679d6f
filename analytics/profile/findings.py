"""The findings about a series, a pattern, and the solved cases."""

from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from analytics.analysis.backdrop import backdrop
from analytics.analysis.context import Context
from analytics.analysis.gated import selection
from analytics.analysis.gazetteer import gazetteer_in
from analytics.analysis.register import finding
from analytics.analysis.series import crime_label, crime_points, numbered_points
from analytics.core import words
from analytics.core.cache import cached
from analytics.core.words import counted
from analytics.errors import InputError
from analytics.profile.methods import significance
from analytics.profile.methods.description import CENTERS, Description
from analytics.profile.methods.diagnostics import Diagnosis
from analytics.profile.methods.profile import Profile
from analytics.profile.options import METHODS, WEIGHTS, MethodOptions, PatternOptions
from analytics.profile.run import profiles
from analytics.profile.run.pattern import describe
from analytics.profile.run.stored import (
    SeriesOptions,
    SeriesPatternOptions,
    StoredInputs,
    next_crime_of,
    profile_of,
)
from analytics.profile.views import addresses, charts, diagnosis, sentences
from analytics.profile.views import next_crime as ahead
from analytics.profile.views.files import profile_downloads
from analytics.profile.views.maps import (
    pattern_layers,
    pattern_shapes,
    profile_focus,
    profile_layers,
)
from analytics.profile.views.sentences import decay_text, pattern_notes, pattern_sentence
from analytics.render.colors import GRAY
from analytics.render.exports import Download, layer_downloads, table_download, zip_bytes
from analytics.render.finding import Finding
from analytics.render.maps import Map
from analytics.store.incidents import Incidents
from analytics.store.items import Item
from analytics.store.layers import load_centerlines
from analytics.store.series import MOST_ADDRESSES, Crimes
from analytics.store.trips import Placed, count_trips

MOST_CRIMES_TRIED = 40
CRIME_DETAILS = {"id": "Case number", "start": "Date", "offense": "Offense", "address": "Address"}
HEADERS = CRIME_DETAILS | {"lat": "Latitude", "lon": "Longitude"}


def profile_map(context: Context, options: SeriesOptions) -> Map:
    profile, crimes = profile_of(context, options), options.series.load(context)
    layers = profile_layers(profile, [crime_label(at + 1, crimes[at]) for at in profile.used])
    off = (crimes[at] for at in options.series.switched_off(crimes))
    layers.insert(2, crime_points("Switched off", off, color=GRAY))
    return Map(layers, backdrop(context), profile_focus(profile))


@finding("profile.search_areas", "Where to look first")
def search_areas(context: Context, options: SeriesOptions) -> Finding:
    profile, units, gazetteer = profile_of(context, options), context.units, gazetteer_in(context)
    levels = [sentences.level_name(profile, level) for level in profile.levels]
    return Finding(
        f"{sentences.profile_sentence(profile, gazetteer)} {sentences.NOT_EVIDENCE}",
        profile.warnings,
        [
            (name, units.area(profile.size_m2(level)))
            for name, level in zip(levels, profile.levels, strict=True)
        ],
        profile_map(context, options),
        table=pd.DataFrame({"Area": levels, "Where": sentences.area_names(profile, gazetteer)}),
        notes=sentences.profile_notes(profile, units),
        downloads=profile_downloads(profile, gazetteer),
    )


@finding("profile.next_crime", "Where and when next")
def next_crime(context: Context, options: SeriesOptions) -> Finding:
    found, crimes, gazetteer = (
        next_crime_of(context, options),
        options.series.load(context),
        gazetteer_in(context),
    )
    home, notes = None, ahead.notes(found, context.units)
    try:
        home = profile_of(context, options)
    except InputError:
        notes.append("There is no search area for the home. The Offender profile page says why.")
    return Finding(
        ahead.sentence(found, gazetteer),
        ahead.warnings(found),
        map=ahead.next_map(found, numbered_points(crimes, found.prepared.used), home, backdrop(context)),
        charts=ahead.time_charts(found),
        notes=notes,
        downloads=layer_downloads("next-crime", lambda: ahead.areas_layer(found), (".geojson", ".gpkg")),
        points=ahead.points(found, gazetteer, home),
    )


@finding("profile.influence", "How much each crime matters")
def influence(context: Context, options: SeriesOptions) -> Finding:
    profile, crimes, units = profile_of(context, options), options.series.load(context), context.units
    table = pd.DataFrame(crimes)[list(HEADERS)].dropna(axis=1, how="all").rename(columns=HEADERS)
    table.insert(0, "Crime", range(1, len(crimes) + 1))
    table["Used"] = np.isin(np.arange(len(crimes)), profile.used)
    sentence = f"The profile rests on {words.counted(len(profile.used), 'crime')}."
    if 2 < len(profile.used) <= MOST_CRIMES_TRIED:
        shifts_m = _shifts_m(profile)
        table.loc[profile.used, f"Shift without it ({units.symbol})"] = (shifts_m / units.meters).round(3)
        sentence += (
            f" Leaving out any one moves the best guess by at most {units.distance(shifts_m.max())}"
            f"{f', as crime {profile.used[shifts_m.argmax()] + 1} does' if shifts_m.any() else ''}."
        )
    if options.series.switched_off(crimes):
        whole = profile_of(context, replace(options, series=replace(options.series, off=())))
        sentence += f" Switching crimes off has moved it {units.distance(_apart_m(profile, whole))}."
    return Finding(sentence, table=table, downloads=[table_download("Crimes", "series", table)])


@finding("profile.methods", "Methods side by side")
def methods(context: Context, options: SeriesOptions) -> Finding:
    chosen, units = profile_of(context, options), context.units
    rows, refusals, apart = [], {}, f"From “{METHODS[options.method]}” ({units.symbol})"
    for method, name in METHODS.items():
        try:
            profile = profile_of(context, options, method)
        except InputError as error:
            refusals[name] = str(error)
            continue
        lon, lat = profile.best_guess.round(5)
        rows.append({"Method": name, "Latitude": lat, "Longitude": lon, apart: _apart_m(chosen, profile)})
    table = pd.DataFrame(rows)
    # P(O) is the same for every series, so it is no opinion on this one.
    farthest_m = table[apart][table["Method"] != METHODS["general"]].max()
    table[apart] = (table[apart] / units.meters).round(3)
    return Finding(
        f"The methods that use this series put their best guesses within {units.distance(farthest_m)} of the chosen "
        f"one's. {sentences.NOT_EVIDENCE}",
        chosen.warnings,
        table=table,
        notes=[f"Not shown: {words.listed(list(refusals), 9)}.", *dict.fromkeys(refusals.values())]
        if refusals
        else [],
        downloads=[table_download("Best guesses", "best_guesses", table)],
    )


@finding("profile.ranked_addresses", "Addresses of interest")
def ranked_addresses(context: Context, options: SeriesOptions) -> Finding:
    if not 0 < len(options.addresses) <= MOST_ADDRESSES:
        raise InputError(f"A list of addresses needs 1 to {MOST_ADDRESSES:,} rows. Upload one of that size.")
    profile, shown = profile_of(context, options), profile_map(context, options)
    table = addresses.ranked_table(profile, options.addresses, context.units)
    if (ranked := table.dropna(subset="Rank")).empty:
        raise InputError(
            "None of these addresses could be placed. Add the city's streets, or give their coordinates."
        )
    blank = len(table) - len(ranked)
    unplaced = [f"{counted(blank, 'row')} could not be placed surely, and so got no rank."] * bool(blank)
    return Finding(
        f"{addresses.sentence(ranked)} {sentences.NOT_EVIDENCE}",
        [*profile.warnings, *unplaced],
        map=replace(shown, layers=[*shown.layers, addresses.points(ranked)]),
        table=table,
        notes=["A rank says where an address lies on the surface, and nothing about who lives there."],
        downloads=[table_download("Ranked addresses", "ranked_addresses", table)],
    )


@cached
def _shifts_m(profile: Profile) -> np.ndarray:
    return profile.shifts_m()


def _apart_m(one: Profile, other: Profile) -> float:
    return float(
        np.hypot(*(one.profiler.projection.to_meters(*other.best_guess)[0] - one.surface.best_guess))
    )


@finding("profile.pattern", "The pattern")
def pattern(context: Context, options: SeriesPatternOptions) -> Finding:
    crimes: Crimes | Incidents
    if options.series:
        every = options.series.load(context)
        off = options.series.switched_off(every)
        crimes = tuple(crime for at, crime in enumerate(every) if at not in off)
    else:
        crimes = context.incidents
    found, units = (
        _described(crimes, options, context.layer("streets")),
        context.units,
    )
    figures = [("Standard distance", units.distance(found.ellipse.standard_distance_m))]
    for label, index in (
        ("Nearest neighbor index", found.neighbors),
        ("Along the streets", found.along_streets),
    ):
        figures += [(label, f"{index.index:.2f}")] if index else []
    rows = [(CENTERS[name], round(lat, 6), round(lon, 6)) for name, (lon, lat) in found.centers.items()]
    return Finding(
        pattern_sentence(found, gazetteer_in(context)),
        found.warnings,
        figures,
        Map(pattern_layers(found, units), backdrop(context)),
        table=pd.DataFrame(rows, columns=["Center", "Latitude", "Longitude"]),
        notes=[
            f"The centers weigh {WEIGHTS[options.weigh].lower()}.",
            *pattern_notes(found, units),
        ],
        downloads=layer_downloads("pattern", lambda: _layer(found), (".geojson", ".gpkg")),
        selection="" if options.series else selection(context),
    )


@cached
def _described(crimes: Crimes | Incidents, options: PatternOptions, streets: Item | None) -> Description:
    if isinstance(crimes, Incidents):
        rows = crimes.located()
    else:
        rows = pd.DataFrame(crimes, columns=["lon", "lat", "start"] if not crimes else None).dropna(
            subset="lon"
        )
    return describe(rows, options, load_centerlines(streets).graph if streets else None)


def _layer(found: Description) -> gpd.GeoDataFrame:

    shapes = pattern_shapes(found) | {
        CENTERS[name]: shapely.Point(center) for name, center in found.centers.items()
    }
    return gpd.GeoDataFrame({"name": list(shapes)}, geometry=list(shapes.values()), crs="EPSG:4326")


@finding("profile.calibration", "How far offenders travel")
def calibration(context: Context, options: MethodOptions) -> Finding:
    units = context.units
    cases, profiler = profiles.calibrate(StoredInputs.of(context, options).load(), options)
    solved, lengths = cases.solved, profiler.lengths
    placed = Placed(solved.home_zone, solved.crime_zone, solved.trips, len(cases.zones), ())
    notes = [f"The curve is {decay_text(profiler.decay)}. Distance: {options.distance_name}."]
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


@finding("profile.best_method", "Which method suits this agency")
def best_method(context: Context, options: MethodOptions) -> Finding:
    found = _diagnosis(StoredInputs.of(context, options), options)
    shown = list(dict.fromkeys(["auto", "jtc", "product", "cmd", significance.verdict(found.scores).lowest]))

    def everything() -> bytes:
        return zip_bytes(diagnosis.diagnosis_files(found))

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


@finding("profile.by_crime_type", "By crime type")
def by_crime_type(context: Context, options: MethodOptions) -> Finding:
    table = diagnosis.crime_type_table(_diagnosis(StoredInputs.of(context, options), options), context.units)
    if table.empty:
        return Finding("The solved cases have no offense column, so they cannot be split by type.")
    return Finding(
        "Each offender counts under the offense that they committed most.",
        table=table,
        notes=["Another method is advised only where it beats the automatic one by more than chance."],
    )


@finding("profile.statistics", "Levine's summaries and Bennell's tests")
def statistics(context: Context, options: MethodOptions) -> Finding:
    found = _diagnosis(StoredInputs.of(context, options), options)
    tests = significance.tests(found.scores)
    differ = tests.p.iloc[0] < significance.SIGNIFICANT
    return Finding(
        f"The methods' errors differ by {'more' if differ else 'no more'} than chance.",
        table=diagnosis.levine_table(found, context.units),
        notes=diagnosis.tests_notes(tests),
    )


@cached
def _diagnosis(stored: StoredInputs, options: MethodOptions) -> Diagnosis:
    return profiles.diagnose(stored.load(), options)
