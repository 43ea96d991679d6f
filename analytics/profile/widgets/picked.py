"""The crimes that are picked for a new series, or to add to a saved one. They are a draft on the visitor's desk."""

from collections import Counter
from collections.abc import Callable, Iterable

import pandas as pd
from pydantic import TypeAdapter

from analytics.store.series import Crime, Crimes, crimes_of, joined, oldest_first
from analytics.web import desk
from analytics.web.tables import Picks

_DRAFT, _JSON = "series", TypeAdapter(Crimes)


def crimes() -> Crimes:
    return _JSON.validate_python(desk.mine().draft(_DRAFT).get("crimes", ()))


def numbers() -> str:
    """The case numbers as they were typed or, if the crimes have changed since, those of the crimes."""
    typed = desk.mine().draft(_DRAFT).get("numbers")
    return "\n".join(crime.id for crime in crimes() if crime.id) if typed is None else str(typed)


def change(new: Callable[[Crimes], Crimes], typed: str | None = None) -> None:
    def changed(draft: desk.Json) -> desk.Json:
        chosen = new(_JSON.validate_python(draft.get("crimes", ())))
        return {"crimes": _JSON.dump_python(chosen, mode="json"), "numbers": typed}

    desk.mine().change(_DRAFT, changed)


def setting(offered: Iterable[Crime], chosen: Crimes, typed: str | None = None) -> None:
    """Of the offered crimes, pick only the chosen ones. Picks among others, as under another filter, stay."""
    known = {crime.identity for crime in offered}
    change(lambda before: joined(tuple(c for c in before if c.identity not in known), chosen), typed)


def among(rows: pd.DataFrame) -> Picks:
    offered = crimes_of(rows)

    def positions() -> list[int]:
        left, found = Counter(crime.identity for crime in crimes()), []
        for at, identity in enumerate(crime.identity for crime in offered):
            if left[identity]:
                left[identity] -= 1
                found.append(at)
        return found

    key = str(pd.util.hash_pandas_object(rows).sum())
    return Picks(key, positions, lambda chosen: setting(offered, oldest_first(offered[at] for at in chosen)))
