"""The plan as it stands on the page. It lives in the page's settings, one for each field, and so lasts as they do."""

import json
from collections.abc import Mapping
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter

from analytics.travel.plan import Plan
from analytics.ui import controls

_TYPES = get_type_hints(Plan)
_CHECKS = {name: TypeAdapter(kind) for name, kind in _TYPES.items()}


def key(name: str) -> str:
    return f"travel.{name}"


def read() -> Plan:
    """A setting that makes no sense, as from a mistyped address, is left at its default."""
    values = {}
    for name, kind in _TYPES.items():
        if texts := [text for text in controls.get(key(name)) if text]:
            try:
                given = (
                    texts[0] if get_origin(kind) is not tuple else texts if _is_text(name) else _parsed(texts)
                )
                values[name] = _CHECKS[name].validate_python(given)
            except ValueError:
                continue
    return Plan(**values)


def write(values: Mapping[str, Any]) -> None:
    """Change some of the plan's fields."""
    for name, texts in settings(values).items():
        if (texts or []) != controls.get(name):
            controls.put(name, texts)


def settings(values: Mapping[str, Any]) -> dict[str, list[str] | None]:
    def texts(name: str, value: Any) -> list[str] | None:
        if value == getattr(Plan, name):
            return None
        return (
            [*map(str if _is_text(name) else json.dumps, value)] if isinstance(value, tuple) else [str(value)]
        )

    return {key(name): texts(name, value) for name, value in values.items()}


def _is_text(name: str) -> bool:
    return get_args(_TYPES[name])[0] is str


def _parsed(texts: list[str]) -> list[Any]:
    return [json.loads(text) for text in texts]
