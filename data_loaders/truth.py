"""Known counterparts. Every layout is rows of ids; `ppialign.model.truth` finds out which are of which network.

a   x                         pairs; a protein may be in several
a   b   x   y                 one group a line, with or without a label (Orthogroups.txt)
OG1 <tab> a, b <tab> x, y     OrthoFinder's Orthogroups.tsv, N0.tsv and Orthologues tables, and Proteinortho's
a   FO1                       a protein and its group, as in NAPAbench's .fo files
"""

from __future__ import annotations

from dataclasses import replace

from data_loaders.text.headers import MAX_TITLE_ROWS, Row
from data_loaders.text.tables import Table, open_table
from ppialign.model.truth import Truth, TruthTable
from ppialign.naming.column_names import column_name, protein_columns, score_columns
from ppialign.runtime.output import FilePath
from ppialign.tables import unguard

_FIRST_LABELS = (["orthogroup"], ["hog"], ["species", "genes", "alg_conn"])
GROUP_LABELS = {"orthogroup", "hog", "og", "gene_tree_parent_clade", "species", "genes", "alg_conn"}


def read_truth(path: FilePath, *more: FilePath) -> Truth:
    """Read known counterparts: pairs, groups, or proteins with the name of their group.

    Args:
        path, more: One file, or several that add up, such as the two .fo files of a NAPAbench pair.

    Returns:
        What `evaluate` takes as `truth`.

    >>> from pathlib import Path
    >>> _ = Path("truth.tsv").write_text("RAS2 HRAS\\nRAS2 KRAS\\n")
    >>> read_truth("truth.tsv").tables[0].ids
    ['RAS2', 'HRAS', 'RAS2', 'KRAS']
    """
    tables = []
    for one in path, *more:
        with open_table(one) as table:
            tables.append(truth_table(table, [[unguard(cell) for cell in cells] for _, cells in table.rows()]))
    return Truth(tuple(tables))


def species_header(table: Table) -> Row:
    """The header of OrthoFinder's or Proteinortho's table, with a column for each species. Others have none."""
    for row in table.header_cells or [], *table.sample[:MAX_TITLE_ROWS]:
        if len(row) > 2 and any(list(map(column_name, row[: len(labels)])) == labels for labels in _FIRST_LABELS):
            return row
    return []


def truth_table(table: Table, rows: list[Row]) -> TruthTable:
    """The cells that may name proteins."""
    species = species_header(table)
    doubtful = tuple(table.header_cells or ()) if len(table.header or ()) == 2 and not table.header_is_comment else ()
    rows = rows[rows.index(species) + 1 :] if species in rows[:MAX_TITLE_ROWS] else rows
    if not rows and not doubtful:
        raise table.error("no pairs or groups; expected two columns of proteins, or one group a line")
    if species:
        labels = {position for position, name in enumerate(species) if column_name(name) in GROUP_LABELS}
        rows = [[cell for position, cell in enumerate(cells) if position not in labels] for cells in rows]
    elif table.column("network") is not None and (members := table.columns(["protein"], ["group"])):  # our groups.tsv
        rows = [[cells[position] for position in members] for cells in rows if len(cells) > max(members)]
    elif score_columns(table.header):  # scored pairs, whose other columns could pass for proteins
        columns = protein_columns(table.header)
        rows = [[cell for position, cell in enumerate(cells) if position in columns] for cells in rows]
    return replace(TruthTable.from_rows(rows, bool(species), table.name), header=doubtful)
