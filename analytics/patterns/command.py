"""`beatlens patterns` and `beatlens link`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from analytics.analysis.files import incidents_from
from analytics.analysis.gazetteer import gazetteer_of
from analytics.cli.common import IncidentInput, LayerOut, Reply, file_option
from analytics.core.log import say
from analytics.patterns.options import LinkOptions, ReplayOptions
from analytics.patterns.run.linking import candidates
from analytics.patterns.run.replay import replay
from analytics.patterns.run.scanning import scanned, with_centers
from analytics.patterns.run.selection import scan_warnings
from analytics.patterns.run.tracking import tracked
from analytics.patterns.views import sentences, tables
from analytics.render.exports import write_layer
from analytics.store.series import crimes_in


def patterns(
    source: IncidentInput,
    options: ReplayOptions,
    record: Annotated[
        bool, typer.Option("--record", help="Also replay past weeks, and say what followed.")
    ] = False,
    centers: Annotated[Path | None, file_option("Try every circle, on these places too.")] = None,
    out: LayerOut = None,
) -> Reply:
    incidents, options = source.incidents(), with_centers(options, centers)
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


def link(
    source: IncidentInput,
    options: LinkOptions,
    series: Annotated[Path, file_option("The crimes that are linked so far.")],
) -> Reply:
    whole = source.incidents()
    found = candidates(crimes_in(incidents_from(series, replace(source.reading, columns={}))), whole, options)
    table, sentence = tables.candidate_table(found, whole.wording.units), sentences.candidates_sentence(found)
    facts = {"candidates": table.rename(columns=str.lower).to_dict("records"), "sentence": sentence}
    listed = [table.to_string(index=False, na_rep="")] * (not table.empty)
    return facts, "\n\n".join([sentence, *listed, sentences.candidates_note(found)])
