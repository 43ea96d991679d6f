"""A briefing's files. Users' text reaches both templates only as data."""

import base64
import json
from collections.abc import Callable, Collection, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from analytics.analysis.recipes import Briefing
from analytics.briefing.run import editions
from analytics.briefing.views.layout import Json, layout
from analytics.core import words
from analytics.render.exports import file_stem
from analytics.render.templates import filled
from analytics.store.workspace import Workspace

LONGEST_LABEL = 40


def html_of(pages: Json) -> bytes:
    """One file without scripts. A chart is an image, so that two charts' ids cannot collide."""

    def image(svg: str) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"

    return filled(__package__, "briefing.html", **pages, image=image).encode()


def pdf_of(pages: Json) -> bytes:
    import typst

    template = files(__package__).joinpath("briefing.typ").read_bytes()
    pdf: bytes = typst.compile(template, font_paths=_fonts(), sys_inputs={"pages": json.dumps(pages)})
    return pdf


@cache
def _fonts() -> Any:
    import typst

    return typst.Fonts()


FORMATS: Mapping[str, Callable[[Json], bytes]] = {".pdf": pdf_of, ".html": html_of}


def briefing_files(
    briefing: Briefing, workspace: Workspace, stem: str, extensions: Collection[str], **letterhead: str | None
) -> dict[str, bytes]:
    """By name, for each area that gets one. An extension other than .pdf gets HTML."""
    every, written = editions(briefing, workspace), dict[str, bytes]()
    stems = words.distinct(f"{stem}-{file_stem(label)[:LONGEST_LABEL]}" if label else stem for label in every)
    for own, edition in zip(stems, every.values(), strict=True):
        pages = layout(edition, workspace, **letterhead)
        written |= {own + each: FORMATS.get(each.lower(), html_of)(pages) for each in extensions}
    return written
