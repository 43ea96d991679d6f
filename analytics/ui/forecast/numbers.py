"""Number boxes for the fields of the options, within their limits."""

import math
from typing import Any

from analytics.analyses.context import Context
from analytics.analyses.forecast.options import LIMITS
from analytics.ui import access, controls
from analytics.units import FOOT_M, Units


def number(field: str, default: Any, *, part: str = "", label: str = "", **style: Any) -> Any:
    """With no default, an empty box leaves the value to the method. `part` tells two uses of a field apart."""
    name, least, most = LIMITS[field]
    name, key = label or name, f"forecast.{part}{field}"
    if field.endswith("_m") and Context(access.current().workspace).units is Units.MILES:
        usual = default and round(default / FOOT_M)
        limits = math.ceil(least / FOOT_M), math.floor(most / FOOT_M)
        feet = _box(name.replace("meters", "feet"), *limits, f"{key.removesuffix('_m')}_ft", usual, step=50)
        return default if feet == usual else feet * FOOT_M
    style |= {"format": "%g", "step": least} if isinstance(least, float) else {}
    return _box(name, least, most, key, default, **style)


def _box(label: str, least: Any, most: Any, key: str, default: Any, **style: Any) -> Any:
    if default is None:
        return controls.optional_number(label, least, most, key=key, **style)
    return controls.number(label, least, most, key=key, default=default, **style)
