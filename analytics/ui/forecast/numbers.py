"""Number boxes for the fields of the options, within their limits."""

from typing import Any

from analytics.analyses.forecast.options import LIMITS
from analytics.ui import controls


def number(field: str, default: Any, *, part: str = "", label: str = "", **style: Any) -> Any:
    """With no default, an empty box leaves the value to the method. `part` tells two uses of a field apart."""
    name, least, most = LIMITS[field]
    key = f"forecast.{part}{field}"
    style |= {"format": "%g", "step": least} if isinstance(least, float) else {}
    if default is None:
        return controls.optional_number(label or name, least, most, key=key, **style)
    return controls.number(label or name, least, most, key=key, default=default, **style)
