from .aligner import align as align
from .aligner import find_counterparts as find_counterparts
from .attributed_graphs import GraphMatch as GraphMatch
from .attributed_graphs import match_graphs as match_graphs
from .comparing import as_comparison as as_comparison
from .comparing import compare as compare
from .errors import InputError as InputError
from .many.aligner import align_many as align_many
from .model.alignment import Alignment as Alignment
from .model.comparison import Comparison as Comparison
from .model.counterparts import Counterparts as Counterparts
from .model.groups import Groups as Groups
from .model.groups import write_groups as write_groups
from .model.network import Network as Network
from .model.one_to_one import Matching as Matching
from .model.similarity import Similarity as Similarity
from .settings import Settings as Settings
from .tables import write_alignment as write_alignment
from .tables import write_counterparts as write_counterparts
from .transferring import Transfer as Transfer
from .transferring import transfer as transfer

__version__: str
