"""Align the protein-protein interaction networks of two species."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ppialign.aligner import align as align
    from ppialign.alignment import Alignment as Alignment
    from ppialign.errors import InputError as InputError
    from ppialign.graph_matching import GraphMatch as GraphMatch
    from ppialign.graph_matching import match_graphs as match_graphs
    from ppialign.matching import Matching as Matching
    from ppialign.network import Network as Network
    from ppialign.similarity import Similarity as Similarity
    from ppialign.tables import write_alignment as write_alignment

__version__ = "0.1.0"

# Imported on first use, so that `ppialign --help` does not wait for NumPy and Numba.
_MODULE_OF = {
    "Alignment": "alignment",
    "GraphMatch": "graph_matching",
    "InputError": "errors",
    "Matching": "matching",
    "Network": "network",
    "Similarity": "similarity",
    "align": "aligner",
    "match_graphs": "graph_matching",
    "write_alignment": "tables",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'ppialign' has no attribute {name!r}")
    return getattr(import_module(f"ppialign.{_MODULE_OF[name]}"), name)
