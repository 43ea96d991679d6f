"""The order of a sheet's offenses, and the subtotal of each. Until the agency gives its own, they go by the names.

Source: Beatlens's own patterns, in the customary order of the Part I offenses.
"""

import re
from collections.abc import Iterable, Sequence

from analytics.core.words import natural
from analytics.overview.options import CLASSES

VIOLENT, PROPERTY, OTHER = CLASSES
_VEHICLE = r"(motor )?(veh|auto|mv\b|car\b)"
# Each kind's place in the order, its subtotal and its words. The first that matches applies.
_KINDS = (
    (20, OTHER, r"negligent|justifiable|non-?\s?(criminal|violent)|possess|receiv|\btools\b|collision|alarm"),
    (20, OTHER, r"identity|fraud|forger|stolen property|register|registration"),
    (1, VIOLENT, r"homicide|murder|manslaughter"),
    (2, VIOLENT, r"\brape|sex\w*\W+(assault|abuse|battery)|sodomy|fondling"),
    (3, VIOLENT, r"robber|carjack"),
    (
        4,
        VIOLENT,
        r"\bagg\w*\W+(assault|battery|asslt)|(assault|battery)\W+agg|felony assault|deadly|\badw\b|shooting",
    ),
    (5, VIOLENT, r"assault|battery|violen|against a person|kidnap|abduct|strangul"),
    (
        12,
        PROPERTY,
        rf"from\W+(an? )?{_VEHICLE}|f/auto|\bparts\b|burglary\W+(of )?{_VEHICLE}|(vehicle|auto) burglary",
    ),
    (10, PROPERTY, r"burglar|break\w* (and|&) enter|\bb ?& ?e\b"),
    (
        11,
        PROPERTY,
        rf"{_VEHICLE}\w*\W+(theft|stolen|crime)|(theft|larceny) of (an? )?{_VEHICLE}|stolen {_VEHICLE}",
    ),
    (13, PROPERTY, r"theft|larceny|shoplift|steal|pocket|purse"),
    (14, PROPERTY, r"arson"),
    (15, PROPERTY, r"vandal|damage|mischief|graffiti"),
)


def ordered(offenses: Iterable[str], order: Sequence[tuple[str, str]] = ()) -> dict[str, str]:
    """Each offense's subtotal, in the sheet's order. Those that the agency's `order` lacks follow those that it has."""
    given = {name.casefold(): (at - len(order), kind.capitalize()) for at, (name, kind) in enumerate(order)}
    placed = {name: given.get(name.casefold()) or _guessed(name) for name in offenses}
    turns = sorted(placed, key=lambda name: (CLASSES.index(placed[name][1]), placed[name][0], natural(name)))
    return {name: placed[name][1] for name in turns}


def _guessed(offense: str) -> tuple[int, str]:
    name = re.sub(r"non-?\s?neg\w*", "", offense, flags=re.I)  # as in "murder and nonnegligent manslaughter"
    return next(((at, kind) for at, kind, words in _KINDS if re.search(words, name, re.I)), (20, OTHER))
