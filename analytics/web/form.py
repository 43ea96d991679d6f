"""Widgets for a model's options, drawn from what the model declares."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, Generic

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analytics.analysis.context import Context
from analytics.analysis.register import Model
from analytics.core.options import Option, options_of
from analytics.core.units import FOOT_M, Units
from analytics.web import access, controls


class Form(Generic[Model]):
    """Each option is kept in the setting `page.name` or, if it is among `own`, in `page.part.name`.

    `part` may name another option, as in `{method}`, so that what suits one method does not follow to the next.
    """

    def __init__(
        self, defaults: Model, page: str, part: str = "", own: Collection[str] | None = None
    ) -> None:
        self.defaults, self.page, self.part, self.own = defaults, page, part, own
        self.declared = options_of(type(defaults))
        self.values: dict[str, Any] = {}  # a page puts those here that have widgets of their own

    @property
    def options(self) -> Model:
        """What was drawn so far, and otherwise the defaults."""
        return replace(self.defaults, **self.values)

    def row(self, *names: str) -> Sequence[DeltaGenerator]:
        """The options that matter most, in the first of four columns."""
        columns = st.columns(4, vertical_alignment="bottom")
        for column, name in zip(columns, names, strict=False):
            with column:
                self.draw(name)
        return columns

    def finish(self, *skipped: str, **choices: Mapping[str, str]) -> Model:
        """Fold the rest away."""
        with st.expander("Expert settings"):
            self.rest(*skipped, **choices)
        return self.options

    def rest(self, *skipped: str, **choices: Mapping[str, str]) -> None:
        """All that is not drawn yet, so that a new option needs no change to its page."""
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for name, each in self.declared.items():
                if name not in (*skipped, *self.values) and not each.page_only:
                    self.draw(name, choices.get(name), width=230)

    def reset(self, *names: str) -> None:
        for name in names:
            controls.put(self._key(name), None)

    def _key(self, name: str) -> str:
        own = self.own is None or name in self.own
        part = self.part.format(**vars(self.defaults) | self.values) if own else ""
        return ".".join(filter(None, [self.page, part, name]))

    def draw(self, name: str, choices: Mapping[str, str] | None = None, **style: Any) -> Any:
        """`choices` are those that depend on the data. An option that does not apply is left out."""
        each, default = self.declared[name], style.pop("default", getattr(self.defaults, name))
        if not each.applies(vars(self.defaults) | self.values):
            return default
        style |= {"key": self._key(name), "help": each.help or None}
        self.values[name] = _widget(each, each.labels or None if choices is None else choices, default, style)
        return self.values[name]


def _widget(option: Option, labels: Mapping[str, str] | None, default: Any, style: dict[str, Any]) -> Any:
    label, typed = option.label, controls.get(style["key"])
    if option.many:
        style.setdefault("placeholder", option.unset)
        style["accept_new_options"] = labels is None
        return controls.several(label, typed if labels is None else labels, default=default, **style)
    if labels is not None:
        unset = {"": option.unset} if default is None else {}
        chosen = controls.choice(label, {**unset, **labels}, default=str(default or ""), **style)
        return chosen or None
    if option.kind is date:
        return controls.day(label, default=default, **style)
    if option.kind in (int, float):
        return _number(option, default, style)
    key = style.pop("key")
    if option.kind is bool:
        on = typed == ["True"] if typed else bool(default)
        st.toggle(label, **controls.bound(key, on, bool(default)), help=style["help"])
        return on
    text = typed[0] if typed else default or ""
    st.text_input(
        label, placeholder=option.form or option.unset, **controls.bound(key, text, default or ""), **style
    )
    return text or default


def _number(option: Option, default: Any, style: dict[str, Any]) -> Any:
    assert option.within, "a number needs limits"
    label, (low, high), units = option.label, option.within, Context(access.current().workspace).units
    if option.name.endswith("_m2"):
        label, style["scale"] = f"{label} ({units.area_symbol})", units.meters**2
    elif option.flag_scale > 1:
        label, style["scale"], style["step"] = f"{label} ({units.symbol})", units.meters, 0.25
    elif option.name.endswith("_m"):
        symbol, style["scale"] = ("ft", FOOT_M) if units is Units.MILES else ("m", 1)
        label, style["step"] = f"{label} ({symbol})", 50.0
    if option.kind is float:
        low, high, style["format"] = float(low), float(high), "%g"
        style.setdefault("step", 1.0 if low >= 1 else 0.1)
    return controls.number(label, low, high, default=default, placeholder=option.unset, **style)
