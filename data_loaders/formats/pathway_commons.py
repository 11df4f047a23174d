"""Pathway Commons' extended SIF: relations, and below them a table of participants. `sif` reads the plain layout.

PARTICIPANT_A  INTERACTION_TYPE  PARTICIPANT_B  INTERACTION_DATA_SOURCE ...
ABC1           in-complex-with   DEF2           Reactome

PARTICIPANT  PARTICIPANT_TYPE  PARTICIPANT_NAME  UNIFICATION_XREF  RELATIONSHIP_XREF
ABC1         ProteinReference  ABC1_HUMAN        uniprot:P10000    hgnc symbol:ABC1
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from data_loaders.options import ReadOptions
from data_loaders.relations import Relations
from data_loaders.text.headers import Row
from data_loaders.text.tables import Table, as_id
from ppialign.model.network import Network
from ppialign.naming.column_names import column_name
from ppialign.naming.identifiers import examples, resolve
from ppialign.naming.non_proteins import cause_of_type
from ppialign.naming.row_marks import RELATIONS

OPTIONS = {"interaction_type"}

_HEADER = ["participant_a", "interaction_type", "participant_b"]
_OWN_ID = re.compile(r"(?:uniprot[a-z ]*|ncbi ?gene|entrez gene|refseq):([^;\s]+)", re.IGNORECASE)


def recognise(table: Table) -> bool:
    """Also three columns under other names, of which the second holds nothing but these relations."""
    has_relations = bool(table.sample) and all(RELATIONS & {*row[1:2]} for row in table.sample)
    is_bare = table.header is not None and len(table.header) == 3  # a further column may be a weight
    return table.seek_header(_is_header) or (has_relations and is_bare)


def read(table: Table, options: ReadOptions) -> Network:
    table.seek_header(_is_header)  # the participants may have been taken for the only table
    relations, rows = Relations(table, options), table.rows()
    causes: dict[str, str] = {}
    other_ids: list[tuple[str, str]] = []
    for line, row in rows:
        if len(row) > 2 and row[1] in RELATIONS and row[0] and row[2]:
            relations.relate(row[0], row[1], row[2])
        elif column_name(row[0]) == "participant":
            causes, other_ids = _participants(row, rows)
        else:
            found = f"expected a participant, one of Pathway Commons' relations and a partner, found {examples(row)}"
            raise table.error(f"{found}; correct or remove the row, or pass --columns 1,3", line)
    network = relations.build(stated=causes)
    nodes = network.locate(name for name, _ in other_ids).tolist()
    claims = ((id_, node, 0) for (_, id_), node in zip(other_ids, nodes, strict=True) if node >= 0)
    return replace(network, aliases=resolve(claims))


def _is_header(row: Row) -> bool:
    return list(map(column_name, row[:3])) == _HEADER


def _participants(header: Row, rows: Iterator[tuple[int, Row]]) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """Why some participants are no proteins, and the other ids of all. One may have several types."""
    causes, other_ids, names = {}, [], list(map(column_name, header))
    for _, row in rows:
        name, cells = as_id(row[0]), dict(zip(names, row, strict=False))
        types = [cause_of_type(molecule) for molecule in cells.get("participant_type", "").split(";")]
        if all(types):
            causes[name] = str(types[0])
        other_ids += [(name, id_) for id_ in _OWN_ID.findall(cells.get("unification_xref", ""))]
    return causes, other_ids
