"""The filter as a tab's settings, which addresses and links carry."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from analytics.core.filter import Filter
from analytics.core.options import options_of
from analytics.errors import InputError
from analytics.store.filters import JSON
from analytics.web import actions, controls
from analytics.web.secret import SECRET

# These have a setting each, named like their flag. The rest can name a person or a place, and share the secret one.
_OPEN = {
    name: options_of(Filter)[name]
    for name in (
        "offenses",
        "areas",
        "geography",
        "first",
        "last",
        "last_days",
        "hours",
        "weekdays",
        "any_part",
    )
}


def key_of(name: str) -> str:
    return _OPEN[name].flags[0].removeprefix("--")


def current() -> Filter:
    """Without its dataset. What cannot be read is an error, since leaving it out would widen the filter."""
    given = {
        name: texts if each.many else texts[0]
        for name, each in _OPEN.items()
        if (texts := controls.get(key_of(name)))
    }
    try:
        secret = JSON.validate_json(controls.get(SECRET)[0]) if controls.get(SECRET) else Filter()
    except ValidationError:
        raise InputError(
            "This address stands for search words, values or a place that are kept only for the browser that made it, "
            "and only for a while. Clear the filter and set it again. To keep a filter, save it by name."
        ) from None
    return Filter.of(secret.given | given)


def settings_of(filter: Filter) -> dict[str, list[str] | None]:
    given = filter.given
    settings = {
        key_of(name): [*map(str, given[name] if each.many else [given[name]])] if name in given else None
        for name, each in _OPEN.items()
    }
    secret = filter.without("dataset", *_OPEN)
    return settings | {
        SECRET: [JSON.dump_json(secret, exclude_defaults=True).decode()] if secret.given else None
    }


def put(filter: Filter) -> None:
    for key, values in settings_of(filter).items():
        controls.put_in_tab(key, values)
    if filter.dataset:
        controls.put_in_tab("dataset", [filter.dataset])


def change(new: Callable[[Filter], Filter]) -> None:
    put(new(current()))


def bound(name: str, value: object, new: Callable[[Filter, Any], Filter]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and change the filter as it is by then."""
    return actions.bound(f"control:{name}", value, lambda typed: change(lambda filter: new(filter, typed)))


@contextmanager
def clearable() -> Iterator[None]:
    """Around reading a filter that may be beyond repair."""
    try:
        yield
    except InputError:
        clear_button()
        raise


def clear_button() -> None:
    def clear() -> actions.Done:
        return controls.replace_all(settings_of(Filter()), "Cleared the filter.")

    actions.button("Clear the filter", clear, key="clear filter", type="tertiary")
