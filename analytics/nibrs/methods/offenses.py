"""The FBI's units, and the totals that it publishes.

An offense against persons counts once per victim, motor vehicle theft once per vehicle, and any other once.
Source: the FBI's state downloads, whose NIBRS_OFFENSE_TYPE table says what each offense is against.
"""

import re

PER_VICTIM = (
    "09A", "09B", "09C", "100", "11A", "11B", "11C", "11D", "13A", "13B", "13C", "36A", "36B", "64A", "64B",
)  # fmt: skip
PER_VEHICLE = "240"
JUSTIFIABLE = "09C"  # reported, but no crime
PERSONS, PROPERTY, SOCIETY = (f"All crimes against {whom}" for whom in ("persons", "property", "society"))
LARCENY = "All larceny"
TOTALS = {PERSONS: "victims", PROPERTY: "offenses", SOCIETY: "offenses", LARCENY: "offenses"}


def against(code: str) -> str:
    if code in PER_VICTIM:
        return PERSONS
    return PROPERTY if re.fullmatch(r"120|510|2(?!6H)..", code) else SOCIETY


def totals_with(code: str) -> list[str]:
    return [against(code)] * (code != JUSTIFIABLE) + [LARCENY] * code.startswith("23")
