"""What a profile, a diagnosis and a pattern say, for pages and commands alike."""

import numpy as np
import shapely

from analytics.core.arrays import Floats
from analytics.core.units import Units
from analytics.core.words import counted, listed, percent
from analytics.profile.methods.description import Description
from analytics.profile.methods.profile import Profile
from analytics.profile.methods.significance import SIGNIFICANT
from analytics.profile.options import DECAYS, FROM_MATRIX, METHODS, WITH_DECAY
from analytics.spatial.decay import Decay
from analytics.spatial.gazetteer import Gazetteer, in_a_sentence
from analytics.spatial.neighbors import MOST_SIMULATED

NOT_EVIDENCE = "A profile orders a search. It is not evidence."


def place(lonlat: Floats) -> str:
    return f"latitude {lonlat[1]:.5f}, longitude {lonlat[0]:.5f}"


def named(lonlat: Floats, gazetteer: Gazetteer) -> str:
    """For the middle of a sentence, with its coordinates."""
    name = gazetteer.name(lonlat)
    if name.startswith("Latitude"):
        return place(lonlat)
    return f"{in_a_sentence(name)} ({place(lonlat)})"


def area_names(profile: Profile, gazetteer: Gazetteer) -> list[str]:
    """For each of its levels: where the largest part of the area lies, and how far it reaches."""
    names = []
    for level in profile.levels:
        parts = shapely.get_parts(profile.outline(level))
        main = parts[np.argmax(shapely.area(parts))]
        middle = (
            profile.best_guess
            if main.intersects(shapely.Point(profile.best_guess))
            else main.representative_point().coords[0]
        )
        reach = gazetteer.reach(main)
        others = f". It has {counted(len(parts) - 1, 'smaller part')} too" * (len(parts) > 1)
        names.append(f"Around {in_a_sentence(gazetteer.name(middle))}{f', {reach}' if reach else ''}{others}")
    return names


def level_name(profile: Profile, level: float) -> str:
    return f"{level:.0%} search area" if profile.method == "auto" else f"Top {level:.0%} of the area"


def profile_sentence(profile: Profile, gazetteer: Gazetteer) -> str:
    start, first = f"Start around {named(profile.best_guess, gazetteer)}.", profile.levels[0]
    size = gazetteer.units.area(profile.size_m2(first))
    if profile.is_probability:
        return f"{start} There is about a {first:.0%} chance that the offender lives in the darkest area, of {size}."
    return f"{start} Search the darkest area first, which covers {size}."


def profile_notes(profile: Profile, units: Units) -> list[str]:
    """The method and the settings that it chose."""
    profiler, area, method = profile.profiler, profile.surface.area, profile.method
    places = f"cells of {units.distance(area.grid.cell_m)}" if area.grid else "zones"
    notes = [
        f"{METHODS[method]}, from {counted(len(profile.used), 'crime')}, "
        f"over {len(area.xy):,} {places} ({units.area(area.area_m2.sum())})."
    ]
    if method == "auto":
        notes += _model_notes(profile, units)
    else:
        notes.append("This method ranks places: its areas are shares of the map, and not probabilities.")
    if method in WITH_DECAY:
        notes.append(f"Decay: {decay_text(profiler.decay)}. Distance: {profiler.options.distance_name}.")
    elif profiler.options.decay or profiler.options.distance not in (None, "direct"):
        notes.append("This method does not use the chosen decay or distance; journey to crime does.")
    if method in FROM_MATRIX and profiler.solved:
        how = "as set" if profiler.options.bandwidth_m else "chosen by cross-validation"
        notes.append(
            f"The matrix has {counted(round(profiler.solved.matrix.sum()), 'trip')} between "
            f"{len(profiler.solved.zone_xy):,} zones. Bandwidth: {units.distance(profiler.bandwidth_m)}, {how}."
        )
    if method == "average":
        notes.append(f"Journey to crime has a weight of {profiler.options.jtc_weight:g}.")
    if method == "rossmo":
        buffer = units.distance(profiler.buffer_m(profile.series.xy))
        notes.append(f"Buffer: {buffer}. Exponents: {profiler.options.exponent:g}. Distance: Manhattan.")
    if radius_m := profile.circle.radius_m:
        notes.append(
            f"Canter's circle, through the two crimes farthest apart, has a radius of {units.distance(radius_m)}."
        )
    return [*notes, *profile.notes]


def _model_notes(profile: Profile, units: Units) -> list[str]:
    profiler, model = profile.profiler, profile.profiler.model
    notes = ["Its scale comes from the spread of the crimes."]
    if profiler.training:
        notes = [f"It is fitted to {counted(round(profiler.training.trips.sum()), 'solved trip')}."]
    if profiler.prior_name == "solved" and model.prior:
        notes.append(
            f"It favors places where solved offenders lived (smoothed over {units.distance(model.prior.bandwidth_m)}), "
            "so it carries the pattern of past arrests."
        )
    elif profiler.prior_name == "dwellings":
        notes.append("It favors places with more dwellings.")
    if coverage := profile.coverage:
        notes.append(
            f"On {len(model.regions)} solved series, the {listed([f'{level:.0%}' for level in coverage])} areas "
            f"held {listed([percent(held) for held in coverage.values()])} of the homes."
        )
    return notes


def decay_text(decay: object) -> str:
    if not isinstance(decay, Decay):
        return "a smooth curve through the solved trips' lengths"
    values = ", ".join(f"{name} {value:.3g}" for name, value in decay.parameters.items())
    return f"{DECAYS[decay.name].lower()} ({values}; in miles)"


def pattern_sentence(found: Description, gazetteer: Gazetteer) -> str:
    sentence = (
        f"These {counted(len(found.xy), 'crime')} center on {named(found.centers['mean'], gazetteer)}, "
        f"with a standard distance of {gazetteer.units.distance(found.ellipse.standard_distance_m)}."
    )
    if near := found.neighbors:
        sentence += f" They are {_spacing(near.p_value, near.clustered)}."
    return sentence


def pattern_notes(found: Description, units: Units) -> list[str]:
    ellipse = found.ellipse
    notes = [
        f"The ellipse's semi-axes are {units.distance(ellipse.major_m)} and {units.distance(ellipse.minor_m)}, "
        f"and it points {ellipse.bearing:.0f}° clockwise from north.",
        f"The geometric and harmonic means are taken in {found.utm}.",
    ]
    if near := found.neighbors:
        notes.append(
            f"A crime's nearest neighbor is {units.distance(near.mean_m)} away on average, against "
            f"{units.distance(near.expected_m)} for random points in {units.area(near.area_m2)}: "
            f"an index of {near.index:.2f} (z = {near.z:.1f}, {p_text(near.p_value)})."
        )
        if len(found.xy) <= MOST_SIMULATED:
            notes.append(
                "The index of a few random points is often above 1, so p comes from simulated patterns."
            )
    else:
        notes.append("The crimes cover no area, so they have no nearest neighbor index.")
    if linear := found.along_streets:
        notes.append(
            f"Along the streets it is {units.distance(linear.mean_nearest_m)} away, against "
            f"{units.distance(linear.expected_m)} in {linear.simulations} random patterns on all the streets: a linear "
            f"index of {linear.index:.2f} ({p_text(linear.p_value)}), {_spacing(linear.p_value, linear.index < 1)}."
        )
        if linear.left_out:
            notes.append(f"That leaves out {counted(linear.left_out, 'crime')} away from connected streets.")
    return notes


def _spacing(p_value: float, clustered: bool) -> str:
    if p_value > SIGNIFICANT:
        return "spaced much as chance would leave them"
    return f"more {'clustered' if clustered else 'evenly spread'} than chance would leave them"


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
