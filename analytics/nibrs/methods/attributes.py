"""The columns of the jurisdiction × attribute matrix, and the NIBRS codes behind each."""

from dataclasses import dataclass

ASSAULTS = ("13A", "13B", "13C")
CRIME_TYPE, OFFENSE = "Crime type", "Offense"
ALL = "all"  # the key of what every chosen incident has, which is only ever a target
# The paper's four targets, then what stands in where a file has no circumstances, then a common one.
TARGETS = (
    "hate_crime", "drug_dealing", "gangland", "juvenile_gang", "with_a_drug_offense", "gang_flag",
    "juvenile_gang_flag", "weapon_firearm",
)  # fmt: skip
STAND_INS = {
    "drug_dealing": "with_a_drug_offense",
    "gangland": "gang_flag",
    "juvenile_gang": "juvenile_gang_flag",
}

_DEMOGRAPHIC_WORDS = {"race", "ethnicity", "ethnic", "residence", "resident"}


@dataclass(frozen=True)
class Attribute:
    """Something that an incident has or has not."""

    key: str
    label: str
    family: str
    field: str = ""  # where sql/nibrs/matrix.sql looks; empty for a column of a plain table
    codes: tuple[str, ...] = ()  # without leading zeros
    in_paper: bool = False

    @property
    def code_list(self) -> str:
        return "race" if self.field.endswith("_race") else self.field

    @property
    def is_unknown(self) -> bool:
        return "unknown" in self.key.split("_")

    def is_in(self, column_set: str) -> bool:
        """Outside the paper's set, "unknown" is left out: it shows how an agency keeps records, not its crime."""
        if self.key == ALL:
            return False
        if column_set == "paper":
            return self.in_paper or not self.field
        demographic = bool(_DEMOGRAPHIC_WORDS & set(self.key.split("_")))
        return not self.is_unknown and (column_set == "demographic" or not demographic)


def slug(text: str) -> str:
    """`Victim age: under 18` is `victim_age_under_18`."""
    signs = text.casefold().replace("<", " under ").replace(">", " over ").replace("+", " plus ")
    return "_".join("".join(c if c.isalnum() else " " for c in signs.replace("'", "")).split())


def _family(family: str, field: str, paper: dict[str, str], extra: dict[str, str]) -> list[Attribute]:
    """Attributes labeled `Family: value`, from each value's codes."""
    return [
        _single(f"{family}: {value}", family, field, codes, value in paper)
        for value, codes in (paper | extra).items()
    ]


def _single(label: str, family: str, field: str, codes: str, in_paper: bool = True) -> Attribute:
    return Attribute(slug(label), label, family, field, tuple(codes.split()), in_paper)


_AGES = {"under 18": "child", "18 to 59": "adult", "60 or over": "older"}
_RACES = {
    "White": "W",
    "Black": "B",
    "American Indian": "I",
    "Asian or Pacific Islander": "A P AP C J",
    "unknown": "U NS",
}
_CIRCUMSTANCES = {
    "Argument": "1",
    "Assault on an officer": "2",
    "Drug dealing": "3",
    "Gangland": "4",
    "Juvenile gang": "5",
    "Lovers' quarrel": "6",
    "Other felony involved": "8",
    "Other circumstances": "9",
    "Unknown circumstances": "10",
}
_INJURIES = {
    "minor": "M",
    "broken bones": "B",
    "internal": "I",
    "severe laceration": "L",
    "unconscious": "U",
    "other major": "O T G",
}
# Victims and offenders are counted as 0 (unknown), 1 or 2 (several).
_PARTIES = {
    "Multiple victims": "2v0o 2v1o 2v2o",
    "Multiple offenders": "0v2o 1v2o 2v2o",
    "Multiple offenders and victims": "2v2o",
    "Multiple offenders, one victim": "1v2o",
    "One offender, multiple victims": "2v1o",
    "One offender, one victim": "1v1o",
}
_WEAPONS = {
    "firearm": " ".join(f"{kind}{size}{auto}" for kind in "12" for size in "12345" for auto in ("", "A")),
    "knife": "16 20",
    "blunt object": "17 30",
    "hands or feet": "40",
    "other": "35 50 55 60 65 70 75 80 85 90",
    "none": "1 99",
    "unknown": "95",
}
_LOCATIONS = {
    "home": "20",
    "street or parking": "13 18",
    "bar or restaurant": "3 21",
    "school": "22 44 52 53",
    "business": "2 5 7 8 12 14 17 19 23 24 40 41 47 55",
    "elsewhere": "1 4 6 9 10 11 15 16 37 38 39 42 45 46 48 49 50 51 54 56 57 58",
    "other or unknown": "25",
}
_RELATIONSHIPS = {
    "partner or ex-partner": "BG CS HR SE XR XS",
    "family": "CF CH FC FP GC GP IL OF PA SB SC SP SS",
    "acquaintance": "AQ BE CO EE ER FR NE OK",
    "stranger": "ST",
    "unknown": "RU",
}

ATTRIBUTES = (
    _single("Hate crime", CRIME_TYPE, "bias", "any"),
    *(_single(label, CRIME_TYPE, "circumstance", code) for label, code in _CIRCUMSTANCES.items()),
    _single("With a drug offense", CRIME_TYPE, "any_offense", "35A 35B", False),
    _single("Gang flag", CRIME_TYPE, "act", "G", False),
    _single("Juvenile gang flag", CRIME_TYPE, "act", "J", False),
    _single("Violent crime", CRIME_TYPE, "any_offense", "09A 11A 11B 11C 120 13A"),
    *_family(
        "Victim", "victim_type", {"individual": "I", "business": "B F", "society": "S"}, {"officer": "L"}
    ),
    *_family("Victim age", "victim_age", _AGES, {"unknown": "U"}),
    *_family("Victim sex", "victim_sex", {"male": "M", "female": "F"}, {"unknown": "U X"}),
    *_family("Victim race", "victim_race", _RACES, {}),
    *_family("Victim ethnicity", "ethnicity", {"Hispanic": "H", "not Hispanic": "N", "unknown": "U X"}, {}),
    *_family("Victim residence", "resident", {"resident": "R", "nonresident": "N", "unknown": "U"}, {}),
    *_family("Injury", "injury", _INJURIES, {}),
    _single("Victim injured", "Injury", "injury", " ".join(_INJURIES.values())),
    _single("Victim not injured", "Injury", "injury", "N"),
    *_family("Offender age", "offender_age", _AGES, {"unknown": "U"}),
    *_family("Offender sex", "offender_sex", {"male": "M", "female": "F", "unknown": "U X"}, {}),
    *_family("Offender race", "offender_race", _RACES, {}),
    _single("Juvenile offenders only", "Parties", "all_juvenile", "offenders"),
    _single("Juvenile victims only", "Parties", "all_juvenile", "victims"),
    *(_single(label, "Parties", "parties", codes) for label, codes in _PARTIES.items()),
    *_family("Weapon", "weapon", {}, _WEAPONS),
    *_family("Location", "location", {}, _LOCATIONS),
    *_family("Relationship", "relationship", {}, _RELATIONSHIPS),
)
