"""Model organisms by name, and networks that are named as string:TAXON or biogrid:TAXON. It imports nothing heavy."""

from __future__ import annotations

import os
import re
from difflib import get_close_matches
from typing import NamedTuple

from data_loaders.fetch.sources import STRING_RELEASE, checked_release
from data_loaders.ids.strains import species_of
from ppialign.errors import InputError
from ppialign.naming.identifiers import examples


class Organism(NamedTuple):
    """A species, with the taxa under which STRING v12 and BioGRID file it."""

    common_names: tuple[str, ...]
    scientific_name: str
    string: int
    biogrid: int
    code: str  # UniProt's, by which the GO Consortium names its files

    @property
    def short_name(self) -> str:
        return re.sub(r"(?<=^.)\w+", ".", self.scientific_name)


ORGANISMS = (
    Organism(("human",), "Homo sapiens", 9606, 9606, "HUMAN"),
    Organism(("mouse",), "Mus musculus", 10090, 10090, "MOUSE"),
    Organism(("rat",), "Rattus norvegicus", 10116, 10116, "RAT"),
    Organism(("chicken",), "Gallus gallus", 9031, 9031, "CHICK"),
    Organism(("zebrafish",), "Danio rerio", 7955, 7955, "DANRE"),
    Organism(("fly", "fruit fly", "drosophila"), "Drosophila melanogaster", 7227, 7227, "DROME"),
    Organism(("worm", "nematode"), "Caenorhabditis elegans", 6239, 6239, "CAEEL"),
    Organism(("yeast", "budding yeast", "baker's yeast"), "Saccharomyces cerevisiae", 4932, 559292, "YEAST"),
    Organism(("pombe", "fission yeast"), "Schizosaccharomyces pombe", 284812, 284812, "SCHPO"),
    Organism(("arabidopsis", "thale cress"), "Arabidopsis thaliana", 3702, 3702, "ARATH"),
    Organism(("ecoli",), "Escherichia coli", 511145, 316407, "ECOLI"),
    Organism(("bsubtilis",), "Bacillus subtilis", 224308, 224308, "BACSU"),
)
_STRING_BEFORE_12 = {284812: 4896}  # fission yeast was filed under the species


class Source(NamedTuple):
    """A species in a database, which is "string" or "biogrid"."""

    database: str
    taxon: int
    release: str | None = None

    def __str__(self) -> str:
        return f"{self.database}:{self.taxon}" + (f"@{self.release}" if self.release else "")


def parse_source(path: str | os.PathLike[str]) -> Source | None:
    """What a name such as "string:yeast" or "string:yeast@11.5" stands for, or None for a file."""
    match = re.fullmatch(r"(string|biogrid):(.*?)(?:@v?(.*))?", path, re.IGNORECASE) if isinstance(path, str) else None
    if not match or os.path.lexists(path):
        return None
    database = match[1].lower()
    release = None if match[3] is None else checked_release(match[3], database)
    return Source(database, taxon_number(match[2], database, release), release)


def in_string(source: Source) -> Source:
    """The same species in STRING, which has one taxon for it where BioGRID may have several strains."""
    return source if source.database == "string" else Source("string", taxon_number(source.taxon, "string"))


def taxon_number(taxon: int | str, database: str, release: str | None = None) -> int:
    """The taxon under which a release of a database files a species that is given by number or by name."""
    text = str(taxon).strip()
    if not re.fullmatch(r"[0-9]{1,10}", text):
        organism = _named(text)
    elif database == "string" and (known := organism_of(int(text))):
        organism = known
    else:  # BioGRID has a file for each strain
        return int(text)
    if database != "string":
        return organism.biogrid
    is_earlier = int(checked_release(release or STRING_RELEASE, database).partition(".")[0]) < 12
    return _STRING_BEFORE_12.get(organism.string, organism.string) if is_earlier else organism.string


def organism_code(species: int | str) -> str:
    """UniProt's code of a model organism. Any other species must be given by its code, such as ORYSJ for rice."""
    text = str(species).strip()
    if re.fullmatch(r"[A-Z][A-Z\d]{2,4}", text) and _letters(text) not in _BY_NAME:
        return text
    if organism := organism_of(taxon_number(text, "biogrid")):
        return organism.code
    remedy = "give its UniProt code, such as ORYSJ for rice, or download its GAF from geneontology.org"
    raise InputError(f"the GO Consortium's file for taxon {text} is not known; {remedy}")


def _named(text: str) -> Organism:
    if organism := _BY_NAME.get(_letters(text)):
        return organism
    close = [_BY_NAME[name] for name in get_close_matches(_letters(text), _BY_NAME, 1, 0.75)]
    names = ", ".join(organism.common_names[0] for organism in close or ORGANISMS)
    choice = f"did you mean {names}?" if close else f"one of {names}"
    remedy = f"give an NCBI taxon id, such as 9606, or {choice}"
    raise InputError(f"no organism is known as {examples([repr(text)])}; {remedy}")


def organism_of(taxon: object) -> Organism | None:
    """The model organism of a taxon or of one of its strains."""
    return next((o for o in ORGANISMS if species_of(o.string) == species_of(taxon)), None)


def species_details(source: Source | None, taxon: object) -> dict[str, str]:
    """What a network's origin says about its `species` and its `source`, as far as they are known."""
    named = {"source": str(source), "species": f"taxon {source.taxon}"} if source else {}
    return named | ({"species": organism.short_name} if (organism := organism_of(taxon)) else {})


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


_BY_NAME = {
    _letters(name): organism
    for organism in ORGANISMS
    for name in (*organism.common_names, organism.scientific_name, organism.short_name)
}
