"""The district briefing as PDF, from ten years of Chicago's aggravated assaults."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from analytics.reading import read_incidents, read_layer
from analytics.store.catalogue import Catalogue
from analytics.store.datasets import add_export, refresh
from analytics.store.layer_guesses import guess_label
from analytics.store.layers import add_layer
from analytics.store.workspaces import create_workspace
from benchmarks.harness import REAL_DATA, Figure, seconds

CHICAGO = REAL_DATA / "cities" / "chicago"


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        workspace = create_workspace(Catalogue(Path(folder, "data")), "Chicago")
        add_export(
            workspace, "Assaults", read_incidents(CHICAGO / "aggravated_assault.csv.gz"), "assaults.csv"
        )
        beats = read_layer(CHICAGO / "beats.geojson")
        add_layer(workspace, "areas", "beats", beats, guess_label(beats, "areas"))
        refresh(workspace)

        def brief_s(name: str, *flags: str) -> float:
            """The whole command, as a scheduler runs it."""
            command = [Path(sys.executable).with_name("beatlens"), "brief", "--workspace", "Chicago", *flags]
            command += [
                "--data-dir",
                Path(folder, "data"),
                "--kind",
                "district",
                "--out",
                Path(folder, name, "b.pdf"),
            ]
            return seconds(lambda: subprocess.run([*map(str, command)], check=True, capture_output=True), 2)

        one, every = brief_s("one", "--area", "1"), brief_s("all")
        count = len(list(Path(folder, "all").iterdir()))
    yield Figure(
        f"{count} districts' PDFs, over one", every / one, at_most=8, detail=f"{every:.1f} s; {one:.1f} s"
    )
