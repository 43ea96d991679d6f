"""Distances are meters inside; a workspace chooses how they are shown."""

from enum import StrEnum

from analytics.core.words import short_number

MILE_M = 1609.344
FOOT_M = 0.3048


class Units(StrEnum):
    MILES = "miles"
    KILOMETERS = "kilometers"

    @property
    def meters(self) -> float:
        return MILE_M if self is Units.MILES else 1000.0

    @property
    def symbol(self) -> str:
        return "mi" if self is Units.MILES else "km"

    @property
    def area_symbol(self) -> str:
        return "sq mi" if self is Units.MILES else "km²"

    def distance(self, meters: float, like: float | None = None) -> str:
        """`490 ft`, `1.25 mi`, `150 m` or `12 km`. Those read together are all written `like` one of them."""
        like = meters if like is None else like
        if self is Units.MILES and like < MILE_M / 4:
            return f"{short_number(meters / FOOT_M, 2)} ft"
        if self is Units.KILOMETERS and like < 1000:
            return f"{meters:,.0f} m"
        return f"{short_number(meters / self.meters, 2 + (meters >= self.meters))} {self.symbol}"

    def length(self, meters: float) -> str:
        """Unrounded, as it is typed: `1,250 ft` or `300 m`."""
        return (
            f"{short_number(meters / FOOT_M, 5)} ft"
            if self is Units.MILES
            else f"{short_number(meters, 5)} m"
        )

    def area(self, square_meters: float) -> str:
        return f"{short_number(square_meters / self.meters**2, 3)} {self.area_symbol}"
