from .aligner import align as align
from .alignment import Alignment as Alignment
from .errors import InputError as InputError
from .graph_matching import GraphMatch as GraphMatch
from .graph_matching import match_graphs as match_graphs
from .matching import Matching as Matching
from .network import Network as Network
from .similarity import Similarity as Similarity
from .tables import write_alignment as write_alignment

__version__: str
