"""GO terms for one species, by the votes of its proteins' counterparts, hits, neighbours and paralogs."""

from ppialign.inference.terms.prediction import TermPredictions, predict_terms
from ppialign.inference.terms.table import no_terms

__all__ = ["TermPredictions", "no_terms", "predict_terms"]
