"""Addresses of interest, ranked on a profile."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analytics.core.arrays import Floats
from analytics.core.units import Units
from analytics.profile.methods.journey import direct
from analytics.profile.methods.profile import Profile
from analytics.profile.options import FROM_MATRIX
from analytics.profile.views.sentences import level_name
from analytics.render.colors import PINK
from analytics.render.maps import Features
from analytics.store.series import Address

MOST_LABELED = 10
PASSED, WHY = "Outranks the nearer", "Because"


def ranked_table(profile: Profile, addresses: Sequence[Address], units: Units) -> pd.DataFrame:
    lon, lat = np.array([(each.lon, each.lat) for each in addresses], float).T
    scores, xy = profile.at(lon, lat), profile.profiler.projection.to_meters(lon, lat)
    away = np.where(
        np.isnan(lon), np.nan, np.hypot(*(xy - profile.surface.best_guess).T) / units.meters
    ).round(2)
    table = pd.DataFrame(
        {
            "Rank": scores.score.rank(method="min", ascending=False).astype("Int64"),
            "Address": [each.name for each in addresses],
            "Area ranked higher (%)": scores.hit_score.round(2),
            "Inside": _smallest_area(profile, scores),
            f"From the best guess ({units.symbol})": away,
        }
    )
    if len(far := np.flatnonzero((near := _nearest_below(scores.score.to_numpy(), away)) >= 0)):
        table.loc[far, WHY] = _reasons(profile, xy[far], xy[near[far]])
        table.insert(5, PASSED, table["Address"].reindex(near).to_numpy())
    return table.assign(Latitude=lat, Longitude=lon).sort_values("Rank", kind="stable")


def sentence(ranked: pd.DataFrame) -> str:
    said = (
        f"{ranked['Address'].iloc[0]} ranks first of {len(ranked):,}. "
        f"The shaded areas hold {(ranked['Inside'] != '').sum():,} of them."
    )
    if WHY not in ranked:
        return said
    far = ranked.dropna(subset=WHY).iloc[0]
    return (
        f"{said} {far['Address']} outranks {far[PASSED]}, which is nearer the best guess, because {far[WHY]}."
    )


def points(ranked: pd.DataFrame) -> Features:
    return Features.points(
        "Addresses",
        ranked["Longitude"],
        ranked["Latitude"],
        color=PINK,
        tips=[f"{rank}. {name}" for rank, name in zip(ranked["Rank"], ranked["Address"], strict=True)],
        labels=[str(rank) if at < MOST_LABELED else "" for at, rank in enumerate(ranked["Rank"])],
    )


def _smallest_area(profile: Profile, scores: pd.DataFrame) -> list[str]:
    least = [
        profile.surface.density[profile.before < level].min() * 1e6 * (1 - 1e-9) for level in profile.levels
    ]
    names = [level_name(profile, level) for level in profile.levels]
    return list(np.select([scores.score >= limit for limit in least], names, ""))


def _nearest_below(scores: Floats, away: Floats) -> np.ndarray:
    """For each place, the position of the nearest that scores less, if that is nearer than itself. Else -1."""
    found, nearest = np.full(len(scores), -1), -1
    # Among equal scores the farthest goes first, so that none is found to outrank its equal.
    for at in np.lexsort((-away, scores))[: np.isfinite(scores).sum()].tolist():
        if nearest < 0 or away[at] <= away[nearest]:
            nearest = at
        else:
            found[at] = nearest
    return found


def _reasons(profile: Profile, far: Floats, near: Floats) -> np.ndarray:
    """Why each far place outranks its near one: what the crimes alone say of the two tells."""
    profiler, crimes = profile.profiler, profile.series.xy
    by_crimes = np.greater(*np.split(profile.by_crimes_alone(np.vstack([far, near])), 2))
    to_far, to_near = direct(crimes, far), direct(crimes, near)
    background = "more solved offenders lived around it"
    if profile.method in FROM_MATRIX:
        background = "more solved trips began around it"
    elif profiler.prior_name == "dwellings":
        background = "it has more dwellings around it"
    reasons = {
        "whole zones are ranked, and its zone scores higher": np.full(
            len(far), not profile.surface.area.grid
        ),
        background: ~by_crimes,
        "it is closer to the crimes as a whole": to_far.mean(axis=0) < to_near.mean(axis=0),
        "it is closer to some of the crimes, and near crimes count most": to_far.min(axis=0)
        < to_near.min(axis=0),
    }
    otherwise = "its distances from the crimes, as this method measures them, are likelier journeys"
    return np.select(list(reasons.values()), list(reasons), otherwise)
