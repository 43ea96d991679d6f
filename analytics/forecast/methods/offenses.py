"""What an offense's name says about it. Agencies name offenses freely, so users can see and change both uses."""

import re
from dataclasses import dataclass

_PROACTIVE = re.compile(
    r"drug|narcot|controlled sub|marijuana|cannabis|cocaine|heroin|paraphern|warrants?\b|prostitut|commercialized"
    r"|\bvice\b|gambl|loiter|liquor|open container|drunk|intoxicat|\bd\.?[uw]\.?i\b|\bo[uvw]i\b"
    r"|under (the )?influence|impaired|curfew|(traffic|vehicle|subject|pedestrian|terry) stop"
    r"|stop\W+(and )?(frisk|question|search)"
    r"|field (interview|contact)|traffic (viol|offen|law)"
    r"|(weapon|firearm)s? (law|viol|offen|poss)|dangerous weapons|concealed"
    r"|(possess\w*|carrying) (of )?(an? )?(weapon|firearm|handgun)|resisting|obstructi",
    re.IGNORECASE,
)
# "Burglary, drug store", a DUI crash and "obstruction of breathing" each have a victim who calls.
_REPORTED = re.compile(
    r"burglar|robber|theft|larceny|shoplift|assault|battery|homicide|murder|manslaughter|\brape|kidnap|shooting"
    r"|arson|vandal|strangul|breathing|airway|overdose|crash|collision|accident|hit\W+(and )?run",
    re.IGNORECASE,
)


def is_proactive(offense: str) -> bool:
    """Whether its records mostly show where police went, as with drugs, warrants and stops."""
    return bool(_PROACTIVE.search(offense)) and not _REPORTED.search(offense)


@dataclass(frozen=True)
class Tier:
    name: str
    weight: float
    words: str


# The first tier that matches applies, so the narrower wordings come first.
TIERS = (
    Tier(
        "Gravest",
        10,
        r"homicide|murder|manslaughter|\brape|sex\w*\W+(assault|abuse|battery)|sodomy|kidnap|abduct|shooting",
    ),
    Tier(
        "Serious violence", 6, r"robber|carjack|arson|\bagg|felony assault|deadly|\badw\b|dangerous weapon\b"
    ),
    Tier(
        "Theft",
        2,
        r"(theft|larceny|burglary).*from\W+(an? )?(motor )?(veh|auto|mv\b)|f/auto|\bparts\b"
        r"|burglary\W+(of )?(motor )?(veh|auto)|(vehicle|auto) burglary",
    ),
    Tier(
        "Burglary, assault or vehicle theft",
        4,
        r"burglar|break\w* (and|&) enter|\bb ?& ?e\b|assault|battery|violen|against a person|\bsex"
        r"|(vehicle|auto) theft|(theft|larceny) of (motor )?(veh|auto)|stolen (veh|auto)|vehicle\W+stolen",
    ),
    Tier("Theft", 2, r"theft|larceny|shoplift|stolen|steal|pocket|purse|fraud|forger|embezzl|vehicle crime"),
    Tier(
        "Damage or disorder",
        1,
        r"vandal|damage|mischief|graffiti|trespass|disorder|disturb|harr?ass|anti-social|public (order|peace)",
    ),
)
UNMATCHED_WEIGHT = 1.0


def tier_of(offense: str) -> Tier | None:
    return next((tier for tier in TIERS if re.search(tier.words, offense, re.IGNORECASE)), None)
