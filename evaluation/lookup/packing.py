"""A catalogue as the `archive` of a JSON summary: NumPy's .npz format, compressed, in lines of Base64."""

from __future__ import annotations

import base64
import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

import numpy as np
from isal import isal_zlib

from evaluation.lookup.catalogue import BestHit, Catalogue, OtherIds
from ppialign.errors import InputError
from ppialign.model.alignment import Alignment
from ppialign.model.conservation import Conservation
from ppialign.model.counterparts import Counterparts
from ppialign.model.network import Network, Origin
from ppialign.naming.species_names import species_names

LINE = 1 << 16  # characters
MAX_ARCHIVE = 2 << 30  # bytes when unpacked; two networks at the limit of aliases need about half

_DAMAGE: tuple[Any, ...] = ValueError, TypeError, KeyError, EOFError, isal_zlib.error, zipfile.BadZipFile


def pack(catalogue: Catalogue) -> list[str]:
    """The lines of the archive. The catalogue's pairs must be an `Alignment`."""
    alignment = catalogue.pairs
    assert isinstance(alignment, Alignment)
    arrays: dict[str, Any] = {
        f"{prefix}.{name}": values
        for prefix, pairs in (("alignment", alignment), ("counterparts", alignment.counterparts))
        for name, values in vars(pairs).items()
        if isinstance(values, np.ndarray)
    }
    for side, (network, other_ids) in enumerate(zip(catalogue.networks, catalogue.other_ids, strict=True)):
        # The steps between sorted edges are small numbers, which compress to a third.
        arrays[f"edges{side}"] = _by_byte(np.diff(network.edges, axis=0, prepend=0).T)
        arrays[f"attributes{side}.direct"] = network.is_direct
        arrays[f"ids{side}"], arrays[f"nodes{side}"] = _as_array(other_ids.text), _by_byte(other_ids.nodes)
    facts = {
        "proteins": [(network.names, network.labels, network.descriptions) for network in catalogue.networks],
        "species": species_names(catalogue.networks),
        "mode": (alignment.mode, alignment.reason),
        "conservation": (astuple(alignment.before_refinement), astuple(alignment.after_refinement)),
        "hits": (catalogue.best_hits, catalogue.without_hits, catalogue.are_bits),
    }
    np.savez(content := io.BytesIO(), facts=_as_array(json.dumps(facts, default=int)), **arrays)
    text = base64.b64encode(isal_zlib.compress(content.getbuffer())).decode()
    return [text[start : start + LINE] for start in range(0, len(text), LINE)]


def unpack(summary: Mapping[str, Any]) -> Catalogue:
    """The catalogue in a summary. Its networks have no aliases, and no attribute but `direct`."""
    if "archive" not in summary:
        raise InputError("the summary has no archive of its pairs; align again with --json FILE")
    try:
        content = isal_zlib.decompressobj().decompress(base64.b64decode("".join(summary["archive"])), MAX_ARCHIVE)
        with np.load(io.BytesIO(content)) as arrays:
            return _catalogue(arrays)
    except _DAMAGE:
        raise InputError("the archive in the summary is damaged; align again with --json FILE") from None


def _catalogue(arrays: Mapping[str, Any]) -> Catalogue:
    def group(prefix: str) -> dict[str, Any]:
        return {name.partition(".")[2]: arrays[name] for name in arrays if name.startswith(f"{prefix}.")}

    facts = json.loads(arrays["facts"].tobytes())
    first, second = (
        Network(
            tuple(ids),
            _from_bytes(arrays[f"edges{side}"]).reshape(2, -1).T.cumsum(axis=0, dtype=np.int32),
            group(f"attributes{side}"),
            labels and tuple(labels),
            Origin(details={"species": facts["species"][side]}),
            descriptions=descriptions and tuple(descriptions),
        )
        for side, (ids, labels, descriptions) in enumerate(facts["proteins"])
    )
    before, after = (Conservation(*counts) for counts in facts["conservation"])
    alignment = Alignment(
        first,
        second,
        **group("alignment"),
        counterparts=Counterparts(first, second, **group("counterparts")),
        mode=facts["mode"][0],
        reason=facts["mode"][1],
        stages=(),
        before_refinement=before,
        after_refinement=after,
    )
    other_ids = [OtherIds(arrays[f"ids{k}"].tobytes().decode(), _from_bytes(arrays[f"nodes{k}"])) for k in (0, 1)]
    best_hits, without_hits, are_bits = facts["hits"]
    best_hits = [{name: BestHit(*hit) for name, hit in own.items()} for own in best_hits]
    return Catalogue(alignment, other_ids, best_hits, without_hits, are_bits)


def _as_array(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


def _by_byte(numbers: np.ndarray) -> np.ndarray:
    """A row for each of the four bytes. The high bytes of small numbers then make long runs."""
    return numbers.astype("<i4").ravel().view(np.uint8).reshape(-1, 4).T.copy()


def _from_bytes(rows: np.ndarray) -> np.ndarray:
    return rows.T.copy().view("<i4").ravel()
