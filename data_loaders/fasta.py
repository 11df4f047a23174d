"""Protein sequences in FASTA format. The id is the first word of the header, and other ids in it are aliases.

    >sp|P0A7B8|HSLV_ECOLI ATP-dependent protease subunit HslV OS=Escherichia coli GN=hslV
    MTTIVSVRRNGHVVIAGDGQATLGNTVMKGNVKKVRRLYNDKVIAGFAGG

Letter case, spaces, position numbers, alignment gaps and a final stop are ignored. An id that comes with several
sequences keeps them all, as isoforms.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from data_loaders.fetch.downloads import fetch_sequences
from data_loaders.fetch.organisms import parse_source
from data_loaders.ids.fasta_headers import MAX_HEADER, header_ids
from data_loaders.text.files import open_text
from ppialign.errors import InputError
from ppialign.naming.identifiers import UNKNOWN
from ppialign.naming.non_proteins import ADDED_FOR_SEARCHES, cause_of
from ppialign.runtime.output import FilePath

if TYPE_CHECKING:
    from ppialign.model.network import Network

MAX_LENGTH = 100_000  # residues; the longest known proteins have under half as many
MAX_RESIDUES = 200_000_000  # in one file; the human proteome has 11 million, or 60 with every isoform
MAX_RECORDS = 1_000_000
NUCLEOTIDE_SHARE = 0.9  # A, C, G, T (or U) and N are a quarter of a proteome
MIN_LETTERS_TO_JUDGE = 20  # a shorter peptide can be spelled with those letters by chance

# Selenocysteine and pyrrolysine score as the residues they derive from; ambiguous letters and stops as unknown.
_STANDARD = str.maketrans("UOBZJ*", "CKXXXX")
_IGNORED = str.maketrans("", "", "0123456789-.")
_STRAY = re.compile("[^A-Za-z*]")
_SEQUENCE = re.compile("[AC-IK-NP-TV-Y]+")
_PLACEHOLDER = "SEQUENCEUNAVAILABLE".translate(_STANDARD)  # what BioMart writes for a gene without a protein


@dataclass(frozen=True, repr=False)
class Proteome:
    """Protein sequences, as `read_fasta` returns them.

    Args:
        ids: The id of each record. Isoforms may share one.
        sequences: Each record's sequence, spelled with the 20 standard residues and X.
        path: The file, for messages.
        dropped: The number of records that were left out, by reason.
        aliases: For each record, the other ids in its header. It may be empty.
        headers: Each record's header, without the `>`. It may be empty.

    >>> Proteome(("P1", "P2"), ("MKV", "MAAW")).residues
    7
    """

    ids: tuple[str, ...]
    sequences: tuple[str, ...]
    path: str = "the proteome"
    dropped: Mapping[str, int] = field(default_factory=dict)
    aliases: tuple[tuple[str, ...], ...] = ()
    headers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < len(self.ids) == len(self.sequences) or not all(map(_SEQUENCE.fullmatch, self.sequences)):
            raise InputError(f"{self.path}: expected ids, each with a sequence of standard residues; use read_fasta")

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"Proteome({len(self)} sequences)"

    @property
    def residues(self) -> int:
        return sum(map(len, self.sequences))

    def named_for(self, network: Network) -> Proteome:
        """Give each record the network's own id, wherever its id or else one of its aliases names a protein.

        Args:
            network: The network of the same species.

        Returns:
            The same sequences in the same order. A record that names no protein keeps its id.

        >>> from ppialign import Network
        >>> proteome = Proteome(("P1", "P2"), ("MKV", "MAAW"), aliases=(("ACT1",), ("MYO2",)))
        >>> proteome.named_for(Network.from_edges([("ACT1", "COF1")])).ids
        ('ACT1', 'P2')
        """
        nodes = network.locate(self.ids).tolist()
        others = [(k, alias) for k, own in enumerate(self.aliases) if nodes[k] == UNKNOWN for alias in own]
        for (k, _), node in zip(others, network.locate(alias for _, alias in others).tolist(), strict=True):
            if nodes[k] == UNKNOWN:
                nodes[k] = node
        ids = (name if node == UNKNOWN else network.names[node] for name, node in zip(self.ids, nodes, strict=True))
        return replace(self, ids=tuple(ids))


def read_fasta(path: FilePath) -> Proteome:
    """Read a plain or compressed FASTA file of proteins.

    Args:
        path: The file, "-" for standard input, or a species whose proteome STRING has, such as "string:yeast".

    Returns:
        The records, sorted so that their order in the file has no effect.

    >>> from pathlib import Path
    >>> _ = Path("yeast.fa").write_text(">P60010 Actin GN=ACT1\\nMDSEVAAL\\n")
    >>> proteome = read_fasta("yeast.fa")
    >>> proteome.ids, proteome.aliases
    (('P60010',), (('ACT1',),))
    """
    with open_text(fetch_sequences(source) if (source := parse_source(path)) else path) as file:
        return parse_fasta(file, file.name)


def parse_fasta(lines: Iterable[str], name: str) -> Proteome:
    """The records in the lines of a file that is open already."""
    from Bio.SeqIO.FastaIO import SimpleFastaParser  # slow to import, and runs on tables of hits do without

    records: dict[tuple[str, str], str] = {}
    dropped: Counter[str] = Counter()
    for title, letters in SimpleFastaParser(_checked_lines(lines, name)):
        record = title.split(None, 1)[0], letters.upper().rstrip("*").translate(_STANDARD)
        if record[1] in ("", _PLACEHOLDER):
            dropped["no sequence"] += 1
        elif (cause := cause_of(record[0])) in ADDED_FOR_SEARCHES:
            dropped[cause] += 1
        elif record in records:
            dropped["repeated record"] += 1
        else:
            records[record] = title[:MAX_HEADER]
    if not records:
        raise InputError(f"{name}: no sequences; a FASTA file has a line >id above each protein's sequence")
    ordered = sorted(records)
    ids, sequences = zip(*ordered, strict=True)
    letters = "".join(sequences)
    if len(letters) >= MIN_LETTERS_TO_JUDGE and sum(map(letters.count, "ACGTN")) > NUCLEOTIDE_SHARE * len(letters):
        raise InputError(f"{name}: nucleotide sequences, not proteins; give the protein FASTA file (.faa or .pep.fa)")
    headers = tuple(map(records.__getitem__, ordered))
    return Proteome(ids, sequences, name, dict(dropped), tuple(header_ids(header)[1:] for header in headers), headers)


def _checked_lines(lines: Iterable[str], name: str) -> Iterator[str]:
    """The headers and the letters of the sequence lines. Biopython would take any text, and knows no line numbers."""
    records = length = residues = 0
    for number, line in enumerate(lines, 1):
        line, problem = line.strip(), None
        if line.startswith(">"):
            records, length = records + 1, 0
            if line == ">":
                problem = "a header without an id; put the protein's id after the >"
            elif records > MAX_RECORDS:
                problem = f"more than the limit of {MAX_RECORDS:,} sequences; give the proteins of one species"
        elif records and not line.startswith((";", "#")):
            if not (line.isascii() and line.isalpha()):
                line = "".join(line.translate(_IGNORED).split())
                if stray := _STRAY.search(line):
                    problem = f"{stray[0]!r} in a sequence; use one letter a residue, and a new line for each >id"
            length, residues = length + len(line), residues + len(line)
            if length > MAX_LENGTH:
                problem = f"a sequence above the limit of {MAX_LENGTH:,} residues; give proteins, not a genome"
            elif residues > MAX_RESIDUES:
                problem = f"more than the limit of {MAX_RESIDUES:,} residues; give the proteins of one species"
        else:
            continue
        if problem:
            raise InputError(f"{name}, line {number}: {problem}")
        if line:
            yield line
