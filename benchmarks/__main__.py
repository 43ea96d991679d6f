"""Run every benchmark, or those named:  python -m benchmarks [NAME...]"""

import importlib
import pkgutil
import sys

import benchmarks
from benchmarks.harness import Figure


def line(figure: Figure) -> str:
    limits = {"at most": figure.at_most, "at least": figure.at_least}
    target = ", ".join(f"{word} {limit:g}" for word, limit in limits.items() if limit is not None)
    verdict = ("ok" if figure.holds else "SHORT") if target else ""
    value = float(f"{figure.value:.3g}")
    return f"  {verdict:<6}{figure.name:<76}{value:>9,g} {figure.unit:<4}{target:<15}{figure.detail}"


def main(wanted: list[str]) -> int:
    short = 0
    for found in pkgutil.iter_modules(benchmarks.__path__):
        if found.name.startswith("_") or (wanted and found.name not in wanted):
            continue
        if run := getattr(importlib.import_module(f"benchmarks.{found.name}"), "run", None):
            print(found.name, flush=True)
            for figure in run():
                print(line(figure), flush=True)
                short += not figure.holds
    print(f"{short} short of their target" if short else "Every target holds")
    return int(short > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
