"""PSI-MITAB 2.5 to 2.8, as IntAct, MINT, DIP, iRefIndex, HuRI and others write it.

15 or more columns in a fixed order, of fields `database:id(text)` joined by `|`. A term of the PSI-MI vocabulary is
`psi-mi:"MI:0915"(physical association)`, and some leave out the quotes or the `psi-mi:`.
"""

from __future__ import annotations

import re

from data_loaders.experiments import FILTERS, Assay, Layout, Protein, Texts, read_experiments
from data_loaders.methods import broader_methods
from data_loaders.options import ReadOptions
from data_loaders.text.tables import Table
from ppialign.model.network import Network
from ppialign.naming.identifiers import short_forms, whole_number
from ppialign.naming.non_proteins import cause_of
from ppialign.naming.row_marks import NEGATIVE

OPTIONS = FILTERS | {"isoforms"}
_METHOD, _PAPERS, _TAXA, _TYPE, _MOLECULES, _NEGATIVE = 6, 8, (9, 10), 11, (20, 21), 35

_FIELD = re.compile(r'(?:^|\|)(?:("[^"|]*"|[^:|"(]+):)?("[^"]*"|[^|(]*)(?:\(("[^"]*"|[^|]*)\))?')
_TERM = re.compile(r'(MI:\d{4})"?(?:\("?([^|]{0,200}?)"?\)(?=\||$))?', re.IGNORECASE)
# "association" and every term below it, and the obsolete MI:0191, MI:0196, MI:0215 and MI:0218 that they replaced.
_PHYSICAL = re.compile(
    r"MI:(?:0(?:19[1-9]|20[0-4679]|21[0-8]|220|40[78]|414|55[6-9]|56[6-9]|57[0-2]|701|844|871|88[1-3]|902|91[045]"
    r"|945|971|98[5-7])|1(?:027|12[67]|139|14[0368]|23[07]|25[01]|310|32[67]|355)|2(?:252|263|27[23]|280|356))"
)
_GENETIC = re.compile(r"genetic|sensu biogrid|synthetic|suppress|MI:0208|MI:2402", re.IGNORECASE)
_UNSPECIFIED = "MI:0000", "MI:0190"  # iRefIndex's placeholder, and "interaction type" itself
# What a row without a type is, by its method: genetic interference, imaging or a prediction. Any other is physical.
_TYPE_BY_METHOD = {"MI:0254": "genetic", "MI:0428": "other", "MI:0063": "other"}
_PROTEIN_TYPES = {"MI:0326", "MI:0327", "MI:2440"}  # protein, peptide, antibody
_DATABASES = {
    **dict.fromkeys(("entrez gene/locuslink", "entrezgene/locuslink", "entrez gene", "entrezgene", "geneid"), "entrez"),
    **dict.fromkeys(("uniprotkb", "uniprot/swiss-prot", "uniprot/trembl", "uniprot knowledge base"), "uniprot"),
}
_NAME_TYPES = {"gene name": "symbol", "locus name": "systematic", "orf name": "systematic"}


def recognise(table: Table) -> bool:
    named = bool(table.header) and any(name.startswith("taxid_interactor") for name in table.header or ())
    return named or any(cell.lower().startswith("taxid:") for row in table.sample for cell in row[9:11])


def read(table: Table, options: ReadOptions) -> Network:
    optional = [k for k in (*_MOLECULES, _NEGATIVE) if k < table.width]
    conditions = _METHOD, *_TAXA, _TYPE, *optional
    return read_experiments(
        table, options, Layout((0, 2, 4), (1, 3, 5), _protein, None, conditions, _assay, _PAPERS, _papers)
    )


def _fields(cell: str) -> list[tuple[str, str, str]]:
    fields = ((db.strip('" ').lower(), id_.strip('" '), text.strip('"')) for db, id_, text in _FIELD.findall(cell))
    return [(db, whole_number(id_), text) for db, id_, text in fields if id_ not in ("", "-")]


def _protein(cells: Texts) -> Protein:
    own, others, names = map(_fields, cells)
    if own and (cause := cause_of(f"{own[0][0]}:{own[0][1]}")):
        return Protein([], cause=cause)
    ids, words = [], iter(("symbol", "systematic"))
    for db, id_, text in own + others:
        kind = _NAME_TYPES.get(text) or _DATABASES.get(db, db) or ("dip" if id_.startswith("DIP-") else "unnamed")
        if kind == "entrez" and not id_.isdigit():  # BioGRID's symbol and then systematic name, without saying so
            kind = next(words, "synonym")
        elif kind == "uniprot" and re.search(r"_[A-Z]", id_.replace("-PRO_", "")):
            kind = "entry name"
        elif kind == "ensembl" and re.match(r"ENS[A-Z]*[TP]\d", id_):
            kind = "ensembl product"
        ids.append((kind, next(short_forms(id_), id_) if kind == "ensembl" else id_))
    for db, id_, text in names:
        if text in _NAME_TYPES or (db == "hgnc" and not id_.isdigit()):  # the second is iRefIndex's symbol
            ids.append((_NAME_TYPES.get(text, "symbol"), id_))
    return Protein(ids, len(own))


def _papers(cell: str) -> list[str]:
    """A paper may also have a DOI and an IMEx id, and DIP repeats it as `pubmed:DIP-1S`."""
    found = re.findall(r'pubmed:"?((?:unassigned)?0*[1-9]\d*)', cell, re.IGNORECASE)
    return found or [id_ for db, id_, _ in _fields(cell) if db == "doi"]


def _assay(cells: Texts) -> Assay:
    method, taxon1, taxon2, kind, *optional = cells
    taxa = [next((id_ for _, id_, _ in _fields(cell)), "unknown") for cell in (taxon1, taxon2)]
    is_protein = set(_codes("|".join(optional[:2]))) <= _PROTEIN_TYPES
    fault = NEGATIVE if "".join(optional[2:]).lower() == "true" else "" if is_protein else "not two proteins"
    methods = tuple((code.upper(), name) if name else (code.upper(),) for code, name in _TERM.findall(method))
    if _codes(kind) or _GENETIC.search(kind):
        kind = "physical" if _PHYSICAL.search(kind.upper()) else "genetic" if _GENETIC.search(kind) else "other"
    else:
        lineages = [(code, *broader_methods(code)) for code, *_ in methods]
        kinds = [next((_TYPE_BY_METHOD[m] for m in own if m in _TYPE_BY_METHOD), "physical") for own in lineages]
        kind = "physical" if "physical" in kinds or not kinds else kinds[0]
    return Assay(taxa[0], taxa[1], kind, methods, fault=fault)


def _codes(cell: str) -> list[str]:
    return [code.upper() for code, _ in _TERM.findall(cell) if code.upper() not in _UNSPECIFIED]
