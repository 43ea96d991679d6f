"""What a user can choose about the scan and about linking."""

from datetime import date

from analytics.core.options import Options, option

# A window needs this many times its own length of history, itself included, to tell what is usual.
HISTORY_IN_WINDOWS = 3
# Whole weeks, for the most part, so that a place that is busy every weekend does not stand out every Monday.
_WINDOWS = (7, 10, 14, 21, 28, 42, 56)


class ScanOptions(Options):
    as_of: date | None = option(
        None, "As of", "Only the incidents before this day count.", unset="The day after the data ends"
    )
    together: bool = option(False, "Scan the offenses as one", "Otherwise each is scanned by itself.")
    largest_radius_m: float = option(750.0, "Largest radius", "Of a cluster's circle.", within=(100, 20_000))
    longest_days: int = option(28, "Longest window (days)", "A cluster ends on the last day.", within=(1, 90))
    history_days: int = option(365, "History (days)", "These tell what is usual.", within=(3, 3_650))
    fewest: int = option(3, "Fewest events", "In a cluster.", within=(2, 100))
    event_m: float = option(
        50.0, "One event within", "Reports of one day that lie this near count once. With 0, each counts.",
        within=(0, 500),
    )  # fmt: skip
    shuffles: int = option(999, "Shuffles", "Of the dates, to see what chance gives.", within=(99, 9_999))
    exhaustive: bool = option(
        False,
        "Try every circle and day",
        "Circles on every place, as in SaTScan. For small files, such as of postal codes.",
    )
    centers: tuple[tuple[float, float], ...] = option(
        (),
        "Centers",
        "Further places to center those circles on, such as zones without an incident.",
        page_only=True,
    )

    @property
    def radii_m(self) -> list[float]:
        step_m = self.largest_radius_m / 15
        return [step_m * steps for steps in (2, 3, 4, 6, 8, 11, 15)]

    @property
    def windows(self) -> list[int]:
        shorter = range(1, self.longest_days) if self.exhaustive else _WINDOWS
        return [*(days for days in shorter if days < self.longest_days), self.longest_days]

    @property
    def for_scan(self) -> "ScanOptions":
        """Without a subclass's options, so that its findings share one scan."""
        return ScanOptions.part_of(self)


class ReplayOptions(ScanOptions):
    weeks: int = option(13, "Weeks replayed", "Each is scanned as of its first day.", within=(2, 156))


class LinkOptions(Options):
    columns: tuple[str, ...] = option(
        (), "Columns to compare", "Such as entry, weapon, premises or MO codes.", flag="compare",
        unset="Those that hold kinds",
    )  # fmt: skip
    searched: tuple[str, ...] = option(
        (), "Offenses to search", "An offender may commit several.", flag="search", unset="The series' own"
    )
    reach_days: int = option(
        90, "Days before its first crime", "The search runs from then to the data's end.", within=(0, 3_650)
    )
    top: int = option(20, "Incidents listed", "The best five after its last crime come too.", within=(1, 200))
