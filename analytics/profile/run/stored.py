"""A page's options, and the stored series, cases, zones and streets that they name."""

from dataclasses import dataclass
from typing import Self

from analytics.analysis.context import Context
from analytics.analysis.series import SeriesChoice
from analytics.core.cache import cached
from analytics.core.options import option
from analytics.profile.methods.profile import Profile
from analytics.profile.options import MethodOptions, PatternOptions, ProfileOptions
from analytics.profile.run import profiles
from analytics.profile.run.inputs import ProfileInputs
from analytics.profile.run.next_crime import NextCrime, next_crime
from analytics.store.incidents import Incidents
from analytics.store.items import Item
from analytics.store.layers import load_centerlines
from analytics.store.series import Address, Crimes
from analytics.store.trips import load_trips, load_zones


class SeriesOptions(ProfileOptions):
    """A profile's options, with what stands for a command's files."""

    series: SeriesChoice = option(SeriesChoice(), "Series", "", page_only=True)
    addresses: tuple[Address, ...] = option((), "Addresses", "", page_only=True)
    use_solved: bool = option(
        True, "Use the solved cases", "They fit the profile to your area.", page_only=True
    )


class SeriesPatternOptions(PatternOptions):
    series: SeriesChoice | None = option(None, "Series", "With none, the filtered incidents.", page_only=True)


@dataclass(frozen=True)
class StoredInputs:
    """The workspace's part of a `ProfileInputs`, as a cache key."""

    trips: Item | None
    zones: Item | None
    streets: Item | None

    @classmethod
    def of(cls, context: Context, options: MethodOptions, *, use_solved: bool = True) -> Self:
        item = context.workspace.item
        streets = context.layer("streets") if options.distance == "streets" else None
        return cls(item("trips") if use_solved else None, item("zones"), streets)

    def load(self) -> ProfileInputs:
        return ProfileInputs(
            load_trips(self.trips) if self.trips else None,
            load_zones(self.zones) if self.zones else None,
            load_centerlines(self.streets).graph if self.streets else None,
            unknown_is_external=True,
        )


def profile_of(context: Context, options: SeriesOptions, method: str | None = None) -> Profile:
    return _profile(*_stored(context, options), method or options.method)


def next_crime_of(context: Context, options: SeriesOptions) -> NextCrime:
    return _next_crime(*_stored(context, options), context.whole if context.dataset else None)


def _stored(
    context: Context, options: SeriesOptions
) -> tuple[Crimes, tuple[int, ...], StoredInputs, MethodOptions]:
    crimes = options.series.load(context)
    stored = StoredInputs.of(context, options, use_solved=options.use_solved)
    return crimes, options.series.switched_off(crimes), stored, options.for_methods


@cached
def _next_crime(
    crimes: Crimes,
    off: tuple[int, ...],
    stored: StoredInputs,
    options: MethodOptions,
    whole: Incidents | None,
) -> NextCrime:
    return next_crime(crimes, _prepared(crimes, off, stored, options), whole, off)


@cached
def _profile(
    crimes: Crimes, off: tuple[int, ...], stored: StoredInputs, options: MethodOptions, method: str
) -> Profile:
    return _prepared(crimes, off, stored, options).profile(method)


@cached
def _prepared(
    crimes: Crimes, off: tuple[int, ...], stored: StoredInputs, options: MethodOptions
) -> profiles.PreparedSeries:
    return profiles.prepare(crimes, stored.load(), options, off)
