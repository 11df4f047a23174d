"""The paragraph that a paper needs about a run: its data, filters, versions and seed, and the works to cite."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from ppialign.naming.provenance import source_text
from ppialign.settings import DEFAULTS, Settings

WORKS = {
    "KerGM": "Zhang Z, Xiang Y, Wu L, Xue B, Nehorai A (2019). KerGM: Kernelized Graph Matching. Advances in Neural "
    "Information Processing Systems 32.",
    "STRING": "Szklarczyk D et al. (2023). Nucleic Acids Research 51, D638-D646. doi:10.1093/nar/gkac1000",
    "BioGRID": "Oughtred R et al. (2021). Protein Science 30, 187-200. doi:10.1002/pro.3978",
    "IntAct": "del Toro N et al. (2022). Nucleic Acids Research 50, D648-D653. doi:10.1093/nar/gkab1006",
    "DIAMOND": "Buchfink B, Reuter K, Drost HG (2021). Nature Methods 18, 366-368. doi:10.1038/s41592-021-01101-x",
    "Gene Ontology": "The Gene Ontology Consortium (2023). Genetics 224, iyad031. doi:10.1093/genetics/iyad031",
}

_JOBS = {
    "align": "The protein interaction networks of {all} were aligned",
    "align-many": "The proteins of {all} were sorted into groups of counterparts",
    "transfer": "Interactions and complexes of {first} were predicted from those of {others}",
    "evaluate": "An alignment of the protein interaction networks of {all} was scored",
}
_ENGINES = {"diamond": "DIAMOND"}  # those that are a work to cite
_SCORES = {"bits": "bit scores", "evalue": "e-values", "orthologs": "known orthologs", "structure": "structural scores"}


def methods_paragraph(summary: Mapping[str, Any]) -> str:
    """The paragraph, and below it the numbered works that it cites. `summary` is that of a `Run`."""
    cited: list[str] = []

    def cite(name: str) -> str:
        if name not in WORKS:
            return ""
        if name not in cited:
            cited.append(name)
        return f" [{cited.index(name) + 1}]"

    names = [network["name"] for network in summary["networks"]]
    job = _JOBS[summary["command"][1]].format(all=_listed(names), first=names[0], others=_listed(names[1:]))
    versions = summary["versions"]
    changed = "".join(f", {text}" for text in _changed_settings(summary["options"]))
    sentences = [
        f"{job} with ppialign {versions['ppialign']}, which builds on KerGM{cite('KerGM')}"
        f" (Python {versions['python']}, seed {summary['seed']}{changed})."
    ]
    for network in summary["networks"]:
        details = network["details"]
        origin = source_text({"database": _file(network["path"]), **details})
        size = f"{network['nodes']:,} proteins and {network['edges']:,} interactions"
        if not network["edges"]:
            size = f"{network['nodes']:,} proteins and no known interaction"
        sentences.append(f"{network['name']} had {size}, from {origin}{cite(details.get('database', ''))}.")
    tables: dict[str, list[str | None]] = {}
    for hits in summary["hits"]:
        if "engine" not in hits:
            tables.setdefault(_SCORES.get(hits.get("score_type", ""), "scores"), []).append(hits["path"])
        elif (sentence := f"{_search(hits)}{cite(_ENGINES.get(hits['engine'], ''))}.") not in sentences:
            sentences.append(sentence)
    sentences += [f"Counterparts rest on the {scores} in {_files(paths)}." for scores, paths in tables.items()]
    if files := [own["path"] for own in summary.get("joined", {}).get("annotations", ()) if own and own["path"]]:
        terms = f"Gene Ontology{cite('Gene Ontology')} annotations"
        sentences.append(f"{terms} came from {_files(files)}.")
    works = (f"{number}. {WORKS[name]}" for number, name in enumerate(cited, 1))
    return "\n".join([" ".join(sentences), "", *works])


def _search(hits: Mapping[str, Any]) -> str:
    engine = f"DIAMOND {hits['engine_version']}" if hits["engine"] == "diamond" else "ppialign's own search"
    again = ", and an exact second search of the proteins left over" if hits.get("second_search") else ""
    limits = f"e-values up to {hits['evalue']:g}, {hits['max_hits']} hits a protein{again}"
    return f"Sequences were compared by {engine} ({limits})"


def _changed_settings(options: Mapping[str, Any]) -> Iterator[str]:
    defaults = {field.name: getattr(DEFAULTS, field.name) for field in fields(Settings)}
    defaults |= {"level": "orthologs", "min_confidence": 0}
    for name, default in defaults.items():
        if name not in ("seed", "threads") and options.get(name, default) != default:
            yield f"{name.replace('_', ' ')} {options[name]}"
    if options.get("anchors"):
        yield f"anchors from {_file(options['anchors'])}"
    if options.get("shared_ids") == "same":
        yield "shared ids taken for the same proteins"


def _file(path: str | None) -> str:
    """Without its folder, which means nothing to a reader and may be private."""
    return f"the file {Path(path).name}" if path else "a pipe"


def _files(paths: Sequence[str | None]) -> str:
    names = list(dict.fromkeys(Path(path).name for path in paths if path))
    return f"the files {_listed(names)}" if len(names) > 1 else _file(paths[0])


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
