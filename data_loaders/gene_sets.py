"""Gene sets in GMT, as MSigDB, Reactome and Enrichr publish them: a name, a description and the genes, between tabs.

2-LTR circle formation   R-HSA-164843   BANF1   HMGA1   LIG4

The description may be empty. Older files of Reactome have the words "Reactome Pathway" before the genes, and some of
Enrichr's a weight after each gene, as in `LIG4,1.0`.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from data_loaders.text.tables import as_id, open_table, split
from ppialign.runtime.output import FilePath
from ppialign.tables import unguard

MAX_SETS = 100_000  # all of MSigDB has about a third of this

_WEIGHT = re.compile(r",-?\d+\.\d+$")  # yeast's ARG5,6 has no decimal point


class GeneSet(NamedTuple):
    name: str
    description: str
    genes: tuple[str, ...]


def read_gene_sets(path: FilePath) -> list[GeneSet]:
    """Read a GMT file.

    Args:
        path: plain or compressed. A spreadsheet's commas or semicolons may stand for the tabs.

    Returns:
        The sets in the file's order. Two may have one name, as in Reactome, whose ids tell them apart.

    >>> _ = open("sets.gmt", "w").write("exocyst\\tna\\tSEC3\\tSEC5\\tEXO84\\n")
    >>> read_gene_sets("sets.gmt")
    [GeneSet(name='exocyst', description='na', genes=('SEC3', 'SEC5', 'EXO84'))]
    """
    sets: dict[GeneSet, None] = {}
    with open_table(path, header=False) as table:
        # Names have spaces and commas, so any tab shows that tabs separate.
        separator = "\t" if "\t" in table.head else max(";,", key=table.head.count)
        for number, line in table.lines():
            cells = split(line, separator)
            if len(cells) < 3 or line.lstrip().startswith("#"):  # a title, or a set without genes
                continue
            if not cells[0]:
                raise table.error("a set without a name; start each line with the name and a description", number)
            genes = (as_id(_WEIGHT.sub("", cell)) for cell in cells[2:] if cell and cell != "Reactome Pathway")
            sets[GeneSet(unguard(cells[0]), unguard(cells[1]), tuple(dict.fromkeys(genes)))] = None
            if len(sets) > MAX_SETS:
                raise table.error(f"more than the limit of {MAX_SETS:,} sets; split the file")
        if not sets:
            expected = "expected a name, a description and the genes on each line, with tabs between them"
            raise table.error(f"no gene sets; {expected}; give a plain list of genes with --genes")
    return list(sets)
