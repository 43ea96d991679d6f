"""`beatlens evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from analytics.cli.common import IncidentInput, Reply, file_option
from analytics.core.log import say
from analytics.operations import views
from analytics.operations.options import OperationOptions
from analytics.operations.run.evaluation import judged
from analytics.operations.run.places import with_files


def evaluate(
    source: IncidentInput,
    options: OperationOptions,
    targets: Annotated[Path, file_option("The operation's places, as polygons.")],
    control: Annotated[Path | None, file_option("A control area, to compare with as well.")] = None,
) -> Reply:
    incidents = source.incidents()
    found = judged(incidents, with_files(options, targets, control, source.reading))
    say(*found.warnings)
    said = [views.sentence(found), *views.points(found, incidents.wording.units)]
    facts = views.figures(found.targets.result) | {
        "buffer": found.buffer and views.figures(found.buffer.result),
        "control": found.control and asdict(found.control),
        "sentence": " ".join(said),
        "left_out": list(found.left_out),
        "warnings": found.warnings,
    }
    return facts, "\n\n".join(
        [*said, views.table(found).to_string(index=False), " ".join(views.notes(found))]
    )
