"""Offenses that police find by looking. Agencies name offenses freely, so users are told which, and can choose them."""

import re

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
