"""Keeps one setting out of addresses, which get pasted, logged and remembered. A token stands for it there."""

import hmac
from contextlib import suppress
from itertools import accumulate

from analytics.errors import StorageError
from analytics.web.desk import Desk, Json

SECRET = "filter"
MOST_KEPT, MOST_BYTES = 200, 1_000_000
_DRAFT = "filters"
Settings = dict[str, list[str]]


def masked(mine: Desk, settings: Settings) -> Settings:
    """What a token stands for waits on the desk, with the latest others."""
    text = "".join(settings.get(SECRET, ()))
    if not text.startswith("{"):  # none, or a token that stands for nothing any more
        return settings
    token = hmac.new(mine.browser.encode(), text.encode(), "sha256").hexdigest()[:12]

    def adding(kept: Json) -> Json:
        sizes = accumulate(map(len, kept.values()))
        earlier = [each for each, size in zip(kept.items(), sizes, strict=True) if size <= MOST_BYTES]
        return {token: text} | dict(earlier[:MOST_KEPT])

    if token not in mine.draft(_DRAFT):
        with suppress(StorageError):  # a reload then says that the conditions are not kept
            mine.change(_DRAFT, adding)
    return settings | {SECRET: [token]}


def unmasked(mine: Desk, settings: Settings) -> Settings:
    token = "".join(settings.get(SECRET, ()))
    return settings | {SECRET: [mine.draft(_DRAFT).get(token, token)]} if token else settings
