"""The count map: every earlier incident counts once, where it happened."""

from dataclasses import dataclass

from analytics.forecast.history import History
from analytics.forecast.models.base import Settings
from analytics.forecast.risk import Risk
from analytics.forecast.study import Study


@dataclass(frozen=True)
class Count:
    def risk(self, past: History, study: Study) -> Risk:
        return Risk.of_events(past.incidents, study)


def fit(past: History, study: Study, settings: Settings) -> Count:
    return Count()
