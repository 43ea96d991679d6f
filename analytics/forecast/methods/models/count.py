"""Past counts: every earlier incident counts once, where it happened.

A box's share of the risk is the weight of the earlier incidents in it, over the weight of all.
Source: open_cp (PredictCode), `naive.CountingGridKernel`, which counts on a fixed grid instead.
"""

from dataclasses import dataclass

from analytics.forecast.methods.history import History
from analytics.forecast.methods.risk import Risk
from analytics.forecast.methods.study import Study
from analytics.forecast.options import ModelOptions


@dataclass(frozen=True)
class Count:
    def risk(self, past: History, study: Study) -> Risk:
        return Risk.of_events(past.incidents, study)


def fit(past: History, study: Study, options: ModelOptions) -> Count:
    return Count()
