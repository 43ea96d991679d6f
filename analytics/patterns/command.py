"""`beatlens patterns`."""

from typing import Annotated, Any

import typer

from analytics.analysis.gazetteer import gazetteer_of
from analytics.cli.common import IncidentInput, LayerOut, Reply
from analytics.core.log import say
from analytics.patterns.options import ReplayOptions
from analytics.patterns.run.alerts import scan_warnings, scanned
from analytics.patterns.run.replay import replay
from analytics.patterns.run.tracking import tracked
from analytics.patterns.views import sentences, tables
from analytics.render.exports import write_layer


def patterns(
    source: IncidentInput,
    options: ReplayOptions,
    record: Annotated[
        bool, typer.Option("--record", help="Also replay past weeks, and say what followed.")
    ] = False,
    out: LayerOut = None,
) -> Reply:
    incidents = source.incidents()
    found, gazetteer = scanned(incidents, options.for_scan), gazetteer_of(incidents)
    found = tracked(found, source.context) if source.context else found
    alerts, weaker = (tables.alert_layer(each, gazetteer) for each in (found.live, found.weaker))
    if out:
        write_layer(out, alerts)
    say(*(warnings := scan_warnings(incidents, found)))
    facts: dict[str, Any] = {
        "alerts": alerts.drop(columns="geometry").to_dict("records"),
        "weaker": weaker.drop(columns="geometry").to_dict("records"),
        "last": found.today,
        "offenses": list(found.offenses),
        "skipped": found.skipped,
        "sentence": sentences.summary(found),
        "warnings": warnings,
    }
    lines = [facts["sentence"]]
    lines += [f"{sentences.headline(each, gazetteer)} {sentences.chance(each, found)}" for each in found.live]
    if record:
        past = replay(incidents, options)
        facts["record"] = {
            "followed": past.followed,
            "usual": past.usual,
            "weeks": past.weeks.to_dict("records"),
        }
        lines.append(sentences.record_sentence(past))
    return facts, "\n".join([*lines, " ".join(sentences.scan_notes(found, gazetteer.units))])
