"""Writes the manual's tables of options from the models:  python -m tests.manual"""

import importlib
import re

from analytics.cli.flags import meaning, metavar, usual
from analytics.core.options import Options, options_of
from analytics.paths import ROOT

PAGES = sorted((ROOT / "docs").glob("*.md"))
TABLE = re.compile(r"<!-- options: (\w+) -->\n.*?<!-- /options -->", re.S)
_MODULES = [
    "analytics.core.server_settings",
    "analytics.core.filter",
    *(f"analytics.{f.parent.name}.options" for f in ROOT.glob("analytics/*/options.py")),
]
MODELS = {
    name: model
    for module in _MODULES
    for name, model in vars(importlib.import_module(module)).items()
    if isinstance(model, type) and issubclass(model, Options) and model is not Options
}


def row(option, in_python):
    flag, *switches = option.flags
    typed = flag if option.kind is bool else f"{flag} {metavar(option)}"
    flags = [typed, *([f"--no-{flag[2:]}"] if option.default is True else []), *switches]
    cells = [
        option.label,
        ", ".join(f"`{each}`" for each in flags),
        *[f"`{option.name}`"] * in_python,
        meaning(option),
        usual(option),
    ]
    return f"| {' | '.join(cells)} |"


def with_tables(text):
    """A page lists each option once, under the first model that has it."""
    listed = set()

    def table(found):
        in_python = found[1] not in ("ServerSettings", "ImportOptions", "BriefingOptions")
        rows = [row(each, in_python) for each in options_of(MODELS[found[1]]).values() if not each.page_only]
        new = [each for each in rows if each not in listed]
        listed.update(rows)
        headers = ["Option", "Flag", *["Python"] * in_python, "Meaning", "Default"]
        again = [
            f"`{each.name}`"
            for each in options_of(MODELS[found[1]]).values()
            if not each.page_only and row(each, in_python) not in new
        ]
        lines = [f"| {' | '.join(headers)} |", "|" + "---|" * len(headers), *new]
        lines += ["", f"Also, as above: {', '.join(again)}."] * bool(again)
        return "\n".join([f"<!-- options: {found[1]} -->", "", *lines, "", "<!-- /options -->"])

    return TABLE.sub(table, text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_tables(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
