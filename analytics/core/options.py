"""Options, said once. A model's fields give the widget, the address, the flag, the keyword and the manual's row."""

import inspect
import math
import re
from collections.abc import Callable, Collection, Mapping
from copy import copy
from dataclasses import dataclass, field, fields, is_dataclass, replace
from datetime import date, datetime
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import (
    Any,
    ClassVar,
    Literal,
    Self,
    Union,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic import ConfigDict, TypeAdapter

from analytics.errors import InputError, Question

_KINDS = {int: "a whole number", float: "a number", bool: "true or false", date: "a date such as 2025-03-31"}
_LAX = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Option:
    """One field of a model. A name that ends in `_m` is in meters, which a page shows in the workspace's units."""

    label: str
    help: str
    within: tuple[float, float] | None = None
    choices: Mapping[str, str] = field(default_factory=dict)  # values with their labels
    unset: str = "Automatic"  # what None, or an empty list, stands for
    form: str = ""  # how a value of several parts is typed, such as OFFENSE=WEIGHT
    flag: str = ""  # by default from the name; one that ends in -km takes kilometers
    switches: Mapping[str, object] = field(default_factory=dict)  # flags that each give one value
    when: Mapping[str, Collection[object]] = field(default_factory=dict)  # a page asks only with these values
    page_only: bool = False  # it names something that only a workspace or a page has
    # From the model:
    name: str = ""
    type: Any = None
    default: Any = None
    group: str = ""

    @cached_property
    def _whole(self) -> Any:
        is_union = get_origin(self.type) in (Union, UnionType)
        return next(t for t in get_args(self.type) if t is not NoneType) if is_union else self.type

    @property
    def many(self) -> bool:
        return get_origin(self._whole) is dict or ... in get_args(self._whole)

    @property
    def kind(self) -> Any:
        """The type of one value."""
        return get_args(self._whole)[0] if self.many else self._whole

    @property
    def labels(self) -> Mapping[str, str]:
        literals = get_args(self.kind) if get_origin(self.kind) is Literal else ()
        return self.choices or {value: value.replace("-", " ").capitalize() for value in literals}

    @property
    def flags(self) -> list[str]:
        """Its own, then those of its switches."""
        own = self.flag or self.name.removesuffix("_m").replace("_", "-")
        return [f"--{name}" for name in (own, *self.switches)]

    @property
    def flag_scale(self) -> float:
        return {"km": 1e3, "km2": 1e6}.get(self.flag.rpartition("-")[2], 1)

    @property
    def limits(self) -> str:
        assert self.within
        low, high = (f"{limit:,.10g}" for limit in self.within)
        unit = {"m": " meters", "m2": " square meters"}.get(self.name.rpartition("_")[2], "")
        return f"from {low}{unit} up" if self.within[1] == math.inf else f"from {low} to {high}{unit}"

    def applies(self, values: Mapping[str, object]) -> bool:
        return all(values[name] in wanted for name, wanted in self.when.items() if name in values)

    def clean(self, given: Any) -> Any:
        """The value in its own type, from Python, JSON or typed text."""
        try:
            if self.many:
                several = given.items() if isinstance(given, Mapping) else given
                parts = [*map(self._parsed, [given] if isinstance(given, str) else several)]
                value = self._adapter.validate_python(
                    dict(parts) if get_origin(self._whole) is dict else parts
                )
            else:
                value = self._adapter.validate_python(self._parsed(given))
        except (TypeError, ValueError):
            wanted = f"written as {self.form}" if self.form else _KINDS.get(self.kind, "text")
            shown = "; ".join(map(str, given)) if isinstance(given, list) else given
            raise self._refusal(f"{self.label} must be {wanted}, not “{shown}”.") from None
        if self.within and value is not None and not self.within[0] <= value <= self.within[1]:
            raise self._refusal(f"{self.label} must be {self.limits}, not {value:,.10g}.")
        return value

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.type, config=None if is_dataclass(self.type) else _LAX)

    def _parsed(self, one: Any) -> Any:
        if self.labels and one is not None:
            if (name := str(one).strip().lower()) not in self.labels:
                raise self._refusal(f"{self.label} cannot be “{one}”. Choose from {', '.join(self.labels)}.")
            return name
        if not isinstance(one, str):
            return one
        if self.kind is date:
            return datetime.strptime(one, "%Y-%m-%d").date()
        return self._parts(one) if self.form else one

    def _parts(self, text: str) -> list[Any]:
        # A name may hold the separator. It comes last in a mapping, as in ROLE=NAME, and otherwise first.
        part = "(.*?)" if get_origin(self._whole) is dict else "(.*)"
        if not (found := re.fullmatch(re.sub("[A-Z_]+", part, re.escape(self.form)), text, re.S)):
            raise ValueError(text)
        named = zip(re.findall("[A-Z_]+", self.form), found.groups(), strict=True)
        return [float(typed) * 1000 if name.endswith("_KM") else typed.strip() for name, typed in named]

    def _refusal(self, message: str) -> InputError:
        return Question(message, self.flags[0])


def option(default: Any, label: str, help: str, **about: Any) -> Any:
    """Declare a model's field. `about` takes the other fields of `Option`."""
    metadata = {"option": Option(label, help, default=default, **about)}
    if isinstance(default, dict):
        return field(default_factory=lambda: copy(default), metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, kw_only=True)
class Options:
    """A subclass is a model: a frozen dataclass of `option` fields. It is always valid, and `replace` checks again."""

    group: ClassVar[str] = "Options"  # the heading of the fields that a class declares

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)

    def __post_init__(self) -> None:
        for name, each in options_of(type(self)).items():
            if (given := getattr(self, name)) is not each.default:
                object.__setattr__(self, name, each.clean(given))

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """From names that a user typed."""
        return cls(**sort_out(given, cls)[0])

    @classmethod
    def part_of(cls, wider: "Options") -> Self:
        """Only this model's options, from a subclass's."""
        return cls(**{name: getattr(wider, name) for name in options_of(cls)})


def _options_of(model: Any) -> dict[str, Option]:
    types, found = get_type_hints(model), {}
    for own in fields(model):
        group = next(base.group for base in model.__mro__ if own.name in inspect.get_annotations(base))
        found[own.name] = replace(own.metadata["option"], name=own.name, type=types[own.name], group=group)
    return found


options_of = cast("Callable[[type[Options]], dict[str, Option]]", cache(_options_of))


def sort_out(given: Mapping[str, Any], *models: type[Options]) -> list[dict[str, Any]]:
    """Each model's part of the keywords. One that no model has is an error."""
    known = {name: each for model in models for name, each in options_of(model).items()}
    if unknown := [name for name in given if name not in known]:
        offered = [name for name, each in known.items() if not each.page_only]
        raise InputError(f"There is no option “{unknown[0]}”. The options are {', '.join(offered)}.")
    return [{name: given[name] for name in given if name in options_of(model)} for model in models]
