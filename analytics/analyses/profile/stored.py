"""A page's options, and the stored series, cases, zones and streets that they name."""

from dataclasses import dataclass
from typing import Self

from analytics.analyses.context import Context
from analytics.analyses.profile import compute
from analytics.analyses.profile.background import Background
from analytics.errors import InputError
from analytics.memory import remembered
from analytics.profiling.profile import Profile
from analytics.profiling.settings import AUTOMATIC, Settings
from analytics.spatial.streets import StreetGraph
from analytics.store.items import Item
from analytics.store.layers import load_layer
from analytics.store.series import KIND, Crimes, crime_keys, load_series
from analytics.store.trips import load_trips, load_zones


@dataclass(frozen=True)
class SeriesChoice:
    """Unsaved `crimes`, or else the saved series of this `name`, or else the latest. `off` holds crime keys."""

    name: str | None = None
    crimes: Crimes = ()
    off: tuple[str, ...] = ()

    def load(self, context: Context) -> Crimes:
        if self.crimes:
            return self.crimes
        if item := context.workspace.item(KIND, self.name):
            return load_series(item)
        missing = f"The series “{self.name}” is no longer there." if self.name else "There is no series yet."
        raise InputError(f"{missing} Choose its crimes on the Offender profile page.")

    def switched_off(self, crimes: Crimes) -> tuple[int, ...]:
        return tuple(at for at, key in enumerate(crime_keys(crimes)) if key in self.off)


@dataclass(frozen=True)
class ProfileOptions:
    series: SeriesChoice = SeriesChoice()
    method: str = "auto"
    settings: Settings = AUTOMATIC
    use_solved: bool = True


@dataclass(frozen=True)
class Stored:
    """The workspace's part of a `Background`, as a cache key."""

    trips: Item | None
    zones: Item | None
    streets: Item | None

    @classmethod
    def of(cls, context: Context, settings: Settings, *, use_solved: bool = True) -> Self:
        item = context.workspace.item
        streets = item("streets") if settings.distance == "streets" else None
        return cls(item("trips") if use_solved else None, item("zones"), streets)

    def load(self) -> Background:
        return Background(
            load_trips(self.trips) if self.trips else None,
            load_zones(self.zones) if self.zones else None,
            street_graph(self.streets) if self.streets else None,
            unknown_is_external=True,
        )


@remembered
def street_graph(item: Item) -> StreetGraph:
    return StreetGraph.of(load_layer(item).geometry)


def profile_of(context: Context, options: ProfileOptions, method: str | None = None) -> Profile:
    crimes = options.series.load(context)
    stored = Stored.of(context, options.settings, use_solved=options.use_solved)
    return _profile(
        crimes, options.series.switched_off(crimes), stored, options.settings, method or options.method
    )


@remembered
def _profile(
    crimes: Crimes, off: tuple[int, ...], stored: Stored, settings: Settings, method: str
) -> Profile:
    return _inquiry(crimes, off, stored, settings).profile(method)


@remembered
def _inquiry(crimes: Crimes, off: tuple[int, ...], stored: Stored, settings: Settings) -> compute.Inquiry:
    return compute.inquire(crimes, stored.load(), settings, off)
