"""What a user can tell the reader."""

from dataclasses import dataclass, field, replace

from analytics.errors import InputError
from analytics.reading.table import Table

ROLES = ("id", "start", "end", "offense", "x", "y", "area", "address", "weight")
DATE_ORDERS = ("mdy", "dmy", "ymd")
AS_WRITTEN = "as-written"


@dataclass(frozen=True)
class ReadOptions:
    """Answers to what a file may leave open. `dataclasses.asdict` gives plain JSON."""

    # Role to header or position from 1. "+" joins several, and "" says that there is no such column.
    columns: dict[str, str] = field(default_factory=dict)
    crs: str | None = None
    date_order: str | None = None  # one of DATE_ORDERS
    timezone: str | None = None  # an IANA name, or AS_WRITTEN to ignore offsets
    encoding: str | None = None
    swap_axes: bool = False
    decimal: str | None = None  # "point" or "comma", for numbers such as 1,234

    def __post_init__(self) -> None:
        for role in self.columns:
            if role not in ROLES:
                raise InputError(f"There is no column role '{role}'. The roles are {', '.join(ROLES)}.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise InputError(f"'{self.date_order}' is not a date order. Use mdy, dmy or ymd.")
        if self.decimal not in (None, "point", "comma"):
            raise InputError(f"'{self.decimal}' is not a decimal mark. Use point or comma.")

    def reused_for(self, table: Table) -> "ReadOptions":
        """These remembered options, less the columns that a changed layout no longer has."""
        kept = {role: spec for role, spec in self.columns.items() if spec and table.has(spec)}
        if len(kept) == sum(map(bool, self.columns.values())):
            # A role that was absent is guessed again, in case its column is new. Ids and weights
            # change the counts, so a refusal of those stands.
            kept |= {role: "" for role in ("id", "weight") if self.columns.get(role) == ""}
        if not {"x", "y"} <= kept.keys():
            kept = {role: spec for role, spec in kept.items() if role not in ("x", "y")}
            return replace(self, columns=kept, swap_axes=False)
        return replace(self, columns=kept)


DEFAULTS = ReadOptions()
