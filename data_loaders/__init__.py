"""Read networks, hits, sequences and annotations as they are downloaded."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from data_loaders.annotations import read_annotations as read_annotations
    from data_loaders.downloads import fetch_benchmarks as fetch_benchmarks
    from data_loaders.downloads import fetch_biogrid as fetch_biogrid
    from data_loaders.downloads import fetch_string as fetch_string
    from data_loaders.fasta import Proteome as Proteome
    from data_loaders.fasta import read_fasta as read_fasta
    from data_loaders.hits import read_similarity as read_similarity
    from data_loaders.networks import read_network as read_network
    from data_loaders.ontology import read_ontology as read_ontology
    from data_loaders.pairs import read_matching as read_matching
    from data_loaders.search.proteomes import search_similarity as search_similarity
    from data_loaders.truth import read_truth as read_truth

# Imported on first use, so that a command waits only for the readers that it needs.
_MODULE_OF = {
    "read_annotations": "annotations",
    "Proteome": "fasta",
    "fetch_benchmarks": "downloads",
    "fetch_biogrid": "downloads",
    "fetch_string": "downloads",
    "read_fasta": "fasta",
    "read_matching": "pairs",
    "read_network": "networks",
    "read_ontology": "ontology",
    "read_similarity": "hits",
    "read_truth": "truth",
    "search_similarity": "search.proteomes",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'data_loaders' has no attribute {name!r}")
    return getattr(import_module(f"data_loaders.{_MODULE_OF[name]}"), name)
