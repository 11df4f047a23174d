"""The ids, the gene name and the description in a FASTA header, whoever wrote it."""

import re

MAX_HEADER = 5000  # characters that are searched for ids; FlyBase's headers, the longest, have about 1,000

# Ensembl writes gene:X, UniProt GN=X, NCBI [locus_tag=X], FlyBase parent=X,Y; and TAIR Symbols: X, Y.
_TAGGED_IDS = re.compile(
    r"(?<![^\s\[;,|=])(gene(?:_?id)?|locus(?:_tag)?|old_locus_tag|parent|protein_id|transcript(?:_id)?|uniprot[\w/-]*"
    r"|refseq|sgdid|(gn|gene_symbol|gene_name|symbols?|name))(?:=|: ?)([^\s\];,|]+(?:, ?[^\s\];,|:=]+(?![^\s\];,|]))*)",
    re.IGNORECASE,
)
# SGD, PomBase and NCBI Datasets put the symbol after the id. A word that starts a description is not one.
_SYMBOL_AFTER_ID = re.compile(r"\S+\s+([^\s|=:\[]+)(?:\s*$|\s*[|\[]|\s+SGDID:)")
_TAGGED_NAME = re.compile(
    r"(?:\[gene=|(?<!\S)(?:GN=|gene_symbol:|gene_name[=:]|locus=|name=|Symbols?: ?))([^\s\];,|]+)"
)
_DESCRIPTIONS = tuple(
    map(
        re.compile,
        (
            r"\sdescription:(.*?)(?:\[Source:|$)",  # Ensembl
            r"\[protein=(.*?)\](?: \[|$)",  # NCBI's translated coding sequences
            r'(?:product=|SGDID:[^"]*)"([^"]*)',  # WormBase and SGD
            r"Symbols:[^|]*\|([^|]*)",  # TAIR
            r"^\S+\s+[^\s|]*\|(.*)",  # PomBase
            r"^\S+\s+(?!pep\s)(.*?)(?:(?<!\S)(?:\[?\w+=|\[[^][]*\]$)|$)",  # UniProt, RefSeq and Prokka: up to a tag
        ),
    )
)


def header_ids(header: str) -> tuple[str, ...]:
    """The id of a FASTA header and then its aliases: ids of genes and transcripts first, and symbols last."""
    header = header[:MAX_HEADER]
    found = sorted(_TAGGED_IDS.findall(header), key=lambda match: bool(match[1]))
    aliases = [
        alias.strip('" ')
        for key, _, listed in found
        for alias in listed.split(",")
        if not alias.isdigit() or key.lower() in ("geneid", "gene_id")  # other numbers would pass for Entrez genes
    ]
    if (symbol := _SYMBOL_AFTER_ID.match(header)) and not symbol[1].isdigit():
        aliases.append(symbol[1])
    return tuple(dict.fromkeys([header.split()[0], *filter(None, aliases)]))


def gene_name(header: str) -> str:
    """The gene's symbol, or "". A lone word after the id is one only if it has a digit or a capital past its start."""
    if tagged := _TAGGED_NAME.search(header):
        return tagged[1]
    symbol = _SYMBOL_AFTER_ID.match(header)
    is_word = not symbol or symbol[1].isdigit() or (symbol[1].isalpha() and symbol[1][1:].islower())
    return symbol[1] if symbol and not is_word else ""


def description(header: str) -> str:
    """What the header says of the protein in words, or ""."""
    text = next((match[1].strip() for pattern in _DESCRIPTIONS if (match := pattern.search(header))), "")
    return "" if text == gene_name(header) else text
