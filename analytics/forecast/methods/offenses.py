"""How grave an offense is, by its name. Agencies name offenses freely, so users can see and change the weights."""

import re
from dataclasses import dataclass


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
