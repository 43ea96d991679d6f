"""The hot-spot models. Each module's `fit(past, study, settings)` returns a `Model`."""

from collections.abc import Callable

from analytics.forecast.history import History
from analytics.forecast.models import auto, count, kde, promap, rtm, sepp
from analytics.forecast.models.base import Model, Settings
from analytics.forecast.study import Study

FITTERS: dict[str, Callable[[History, Study, Settings], Model]] = {
    "auto": auto.fit,
    "count": count.fit,
    "kde": kde.fit,
    "promap": promap.fit,
    "sepp": sepp.fit,
    "rtm": rtm.fit,
}

__all__ = ["FITTERS", "Model", "Settings"]
