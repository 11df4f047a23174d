"""Score alignments, predict from them, and show them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evaluation.graphml import write_graphml as write_graphml
    from evaluation.modules import find_modules as find_modules
    from evaluation.null import rewire as rewire
    from evaluation.null import with_null as with_null
    from evaluation.plots import write_figures as write_figures
    from evaluation.predictions import conserved_modules as conserved_modules
    from evaluation.predictions import predict_interactions as predict_interactions
    from evaluation.predictions import predict_terms as predict_terms
    from evaluation.report import write_report as write_report
    from evaluation.result import Evaluation as Evaluation
    from evaluation.scorer import Scorer as Scorer
    from evaluation.scorer import evaluate as evaluate

# Imported on first use, so that scoring does not wait for pandas and Matplotlib.
_MODULE_OF = {
    "Evaluation": "result",
    "Scorer": "scorer",
    "conserved_modules": "predictions",
    "evaluate": "scorer",
    "find_modules": "modules",
    "predict_interactions": "predictions",
    "predict_terms": "predictions",
    "rewire": "null",
    "with_null": "null",
    "write_figures": "plots",
    "write_graphml": "graphml",
    "write_report": "report",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'evaluation' has no attribute {name!r}")
    return getattr(import_module(f"evaluation.{_MODULE_OF[name]}"), name)
