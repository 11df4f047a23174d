"""BioGRID tab2 and tab3: a header, one row for each experiment, `-` for nothing and `|` between values."""

from __future__ import annotations

import re

from data_loaders.experiments import FILTERS, Assay, Layout, Protein, Texts, listed_ids, read_experiments
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table
from ppialign.model.network import Network
from ppialign.naming.identifiers import examples, whole_number

OPTIONS = FILTERS | {"throughput", "rna_assays"}
TAB2_WIDTH, TAB3_WIDTH = 24, 37

# Each field's names in the header, and its positions in a file without one.
_PROTEIN_FIELDS = {
    "entrez": ("entrez_gene_interactor", (1, 2)),
    "biogrid": ("biogrid_id_interactor", (3, 4)),
    "systematic": ("systematic_name_interactor", (5, 6)),
    "symbol": ("official_symbol_interactor", (7, 8)),
    "uniprot": ("swiss_prot_accessions_interactor", (23, 26)),
    "trembl": ("trembl_accessions_interactor", (24, 27)),
    "refseq": ("refseq_accessions_interactor", (25, 28)),
}
_ROW_FIELDS = {
    ("organism_id_interactor_a", "organism_interactor_a"): 15,
    ("organism_id_interactor_b", "organism_interactor_b"): 16,
    ("experimental_system_type",): 12,
    ("experimental_system",): 11,
    ("throughput",): 17,
    ("publication_source", "pubmed_id"): 14,
}
_RNA_ASSAYS = {"affinity capture-rna", "protein-rna"}
_ORGANISM_PREFIX = re.compile(r"^(?:Dmel|CELE)_")


def recognise(table: Table) -> bool:
    if table.header:
        return (
            table.column("experimental_system_type") is not None and table.column(*next(iter(_ROW_FIELDS))) is not None
        )
    return table.width >= TAB2_WIDTH and table.sample[0][12:13] in (["physical"], ["genetic"])


def read(table: Table, options: ReadOptions) -> Network:
    id_type = options.id_type or "entrez"
    columns = {field: _protein_columns(table, field) for field in _PROTEIN_FIELDS}
    fields = {field: pair for field, pair in columns.items() if pair}
    if not fields:
        raise table.error("the header has none of BioGRID's columns of ids; give a whole tab2 or tab3 file")
    if id_type not in fields:
        remedy = f"download the tab3 file, or choose --id-type from {', '.join(f for f in fields if f != 'trembl')}"
        raise table.error(f"this file has no {id_type} ids; {remedy}")
    if id_type != "biogrid":  # its own numbers are no aliases, so they need not be read
        fields.pop("biogrid", None)
    *conditions, paper = (_row_column(table, names) for names in _ROW_FIELDS)
    first, second = zip(*fields.values(), strict=True)
    parse_ids = listed_ids(*("uniprot" if field == "trembl" else field for field in fields))

    def protein(cells: Texts) -> Protein:
        ids = [(kind, _number(table, id_) if kind == "entrez" else id_) for kind, id_ in parse_ids(cells).ids]
        return Protein(ids + [("orf", _ORGANISM_PREFIX.sub("", id_)) for kind, id_ in ids if kind == "systematic"])

    def assay(cells: Texts) -> Assay:
        taxon1, taxon2, kind, method, throughput = cells
        fault = "RNA assay" if method.lower() in _RNA_ASSAYS and not options.rna_assays else ""
        return Assay(_number(table, taxon1), _number(table, taxon2), kind.lower(), ((method,),), throughput, fault)

    layout = Layout(first, second, protein, "entrez", conditions, assay, paper, lambda cell: [cell.lower()])
    return read_experiments(table, options, layout)


def _number(table: Table, text: str) -> str:
    """A spreadsheet may turn gene 332 into 3.32E+02."""
    if not re.fullmatch(r"\d*|-", whole_number(text), re.ASCII):
        found = f"expected a gene or taxon number, found {examples([text])}"
        raise table.error(f"{found}; use the file as it was downloaded")
    return whole_number(text)


def _protein_columns(table: Table, field: str) -> tuple[int, int] | None:
    name, positions = _PROTEIN_FIELDS[field]
    if not table.header:
        return positions if table.width >= TAB3_WIDTH or max(positions) < TAB2_WIDTH else None
    return table.columns([f"{name}_a"], [f"{name}_b"])


def _row_column(table: Table, names: tuple[str, ...]) -> int:
    column = table.column(*names) if table.header else _ROW_FIELDS[names]
    if column is None:
        raise table.error(f"the header lacks BioGRID's column {names[0]}; give a whole tab2 or tab3 file")
    return column
