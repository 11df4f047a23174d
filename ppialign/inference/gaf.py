"""Predicted terms as GAF 2.2, the GO Consortium's format of 17 columns, which enrichment tools read."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING
from urllib.parse import quote

import ppialign
from ppialign.errors import InputError
from ppialign.model.annotations import ASPECTS, Ontology
from ppialign.model.levels import LIKELY
from ppialign.model.network import Network
from ppialign.naming.identifiers import is_accession, taxon_of
from ppialign.runtime.output import FilePath, open_output
from ppialign.tables import guard

if TYPE_CHECKING:
    import pandas as pd

PROGRAM = "ppialign"
UNIDENTIFIED = 32644  # NCBI's taxon for an organism that is not named
PROTEIN_COMPLEX = "GO:0032991"  # a protein is part of these components, and located in the others
_RELATIONS = {"process": "involved_in", "function": "enables", "component": "located_in"}
_LETTERS = {aspect: letter for letter, aspect in ASPECTS.items()}


def write_gaf(
    table: pd.DataFrame,
    network: Network,
    path: FilePath,
    taxon: int | None = None,
    *,
    ontology: Ontology | None = None,
    least: float = LIKELY,
) -> int:
    """Write predicted terms with the evidence code IEA, which says that a program inferred them and nobody checked.

    Args:
        table: from `predict_terms`. Each term needs its aspect, which comes from an ontology or from GAF annotations.
        network: the target.
        path: the file, or "-" for standard output.
        taxon: NCBI's number of the species. By default it is the one that STRING's ids start with, or "unidentified".
        ontology: tells the complexes from other components.
        least: GAF has no column for a probability, so only the rows that reach this one are written.

    Returns:
        The number of annotations that were written.

    >>> from ppialign.inference.terms import no_terms
    >>> write_gaf(no_terms(), Network.from_edges([("a", "b")]), "none.gaf")
    0
    """
    rows = table[table["probability"] >= least]
    if len(table) and not (table["aspect"] != "").any():
        raise InputError(
            "GAF needs the aspect of each term, and these annotations give none; add --ontology go-basic.obo"
        )
    rows = rows[rows["aspect"] != ""]
    prefix = taxon_of(network.names[0]) or ""
    taxon = taxon or (int(prefix) if prefix.isdigit() else UNIDENTIFIED)
    complexes = {term for term in rows["term"].unique() if ontology and PROTEIN_COMPLEX in ontology.lineage(term)}
    descriptions = dict(zip(network.names, network.descriptions or (), strict=False))
    today = date.today()
    with open_output(path) as file:
        file.write(f"!gaf-version: 2.2\n!generated-by: {PROGRAM}\n!date-generated: {today}\n")
        file.write(f"!Predictions with a probability of {least:g} or more. No curator has reviewed them.\n")
        for row in rows.to_dict("records"):
            protein, supporting = row["protein"], (*row["source_proteins"], *row["neighbours"], *row["paralogs"])
            cells = [
                _database(protein),
                _text(protein),
                _text(row["name"] or protein),
                "part_of" if row["term"] in complexes else _RELATIONS[row["aspect"]],
                row["term"],
                f"{PROGRAM}:{ppialign.__version__}",
                "IEA",
                "|".join(f"{_database(name)}:{quote(name, safe=':')}" for name in dict.fromkeys(supporting)),
                _LETTERS[row["aspect"]],
                _text(descriptions.get(protein, "")),
                "",  # synonyms
                "protein",
                f"taxon:{taxon}",
                f"{today:%Y%m%d}",
                PROGRAM,
                "",  # extension
                "",  # isoform
            ]
            file.write("\t".join(cells) + "\n")
    return len(rows)


def _database(protein: str) -> str:
    if is_accession(protein):
        return "UniProtKB"
    return "STRING" if (taxon_of(protein) or "").isdigit() else "local"


def _text(value: str) -> str:
    """GAF has no quotes, so a tab or a line break becomes a space."""
    return guard(" ".join(value.split()))
