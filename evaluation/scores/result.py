"""What `evaluate` returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

from evaluation.scores.metrics import BASELINES, METRICS, show
from evaluation.scores.null_model import NullModel
from evaluation.scores.reference import Reference
from ppialign.comparing import as_comparison
from ppialign.errors import InputError
from ppialign.model.arrays import Scores
from ppialign.model.comparison import Comparison
from ppialign.model.functions import Functions
from ppialign.model.groups import Groups
from ppialign.model.one_to_one import Matching
from ppialign.model.pairs import Pairs

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Mapping[str, Any]):
    """The scores of an alignment, of many-to-many pairs or of groups. Read one as `result.ec` or `result["ec"]`.

    Args:
        name: what the alignment is called beside others.
        scored: a `Matching` if the pairs are one-to-one, and else `Counterparts`, `Groups` or a `Comparison`.
        reference: the networks, and the truth, hits and annotations that were joined to them.
        scores: by name. docs/scores.md defines them.
        baselines: the scores of "random" pairs and, given hits, of "sequence" alone and the "reciprocal_best" hits.
            Groups have only the last, if they were made from hits.
        by_confidence: scores for each third of the pairs, from the least confident up. It is empty without confidence.
        null: what `with_null` found.
        given: the comparison that `scored` was taken from, if any.

    >>> import networkx as nx
    >>> from evaluation import evaluate
    >>> result = evaluate(nx.path_graph("abc"), nx.cycle_graph("xyz"), {"a": "x", "b": "y", "c": "z"})
    >>> result.ec, result["conserved_edges"]
    (1.0, 2)
    """

    name: str
    scored: Pairs | Groups | Comparison
    reference: Reference
    scores: dict[str, Any]
    baselines: dict[str, Scores] = field(default_factory=dict)
    by_confidence: list[Scores] = field(default_factory=list)
    null: NullModel | None = None
    given: Comparison | None = None

    @cached_property
    def comparison(self) -> Comparison:
        """What was scored, with the counterparts of each two species."""
        if self.given is not None:
            return self.given
        found = as_comparison(self.scored, self.reference.hits)
        return replace(found, networks=dict(zip(self.reference.species, found.networks.values(), strict=True)))

    @property
    def matching(self) -> Pairs:
        """The pairs that were scored."""
        if not isinstance(self.scored, Pairs):
            raise InputError(f"{self.name}: this needs pairs between two networks, not groups or more networks")
        return self.scored

    @property
    def groups(self) -> Groups | None:
        """The groups that were scored, if any. Their number is `result["groups"]`."""
        return self.scored if isinstance(self.scored, Groups) else None

    @property
    def functions(self) -> Functions | None:
        """The annotations, joined to the networks."""
        return self.reference.functions

    def __getitem__(self, name: str) -> Any:
        return self.scores[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.scores)

    def __len__(self) -> int:
        return len(self.scores)

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("scores", ()):
            raise AttributeError(f"this evaluation has no {name!r}; some scores need truth, similarity or annotations")
        return self.scores[name]

    def __repr__(self) -> str:
        return f"Evaluation({', '.join(f'{name}={show(self[name])}' for name in self.shown)})"

    def _repr_html_(self) -> str:
        heading, *rows = self._cells()
        head = "".join(f"<th>{text}</th>" for text in heading)
        body = "".join(f"<tr><th>{label}</th><td>{'</td><td>'.join(cells)}</td></tr>" for label, *cells in rows)
        return f"<table><tr>{head}</tr>{body}</table><p>{escape(' '.join(self._remarks()))}</p>"

    @property
    def shown(self) -> list[str]:
        """The scores worth showing for this alignment."""
        hidden = ["nc_precision"]
        if isinstance(self.scored, Matching):  # NC stands for precision and recall, and S3 covers a whole alignment
            hidden = ["precision", "recall", "f1", *(["s3_aligned", *hidden] if self["coverage"] == 1 else [])]
        return [name for name in METRICS if self.get(name) is not None and name not in hidden]

    def to_frame(self) -> pd.DataFrame:
        """The scores as a table.

        Returns:
            One row a score, with a column for the alignment and one for each baseline.

        >>> import networkx as nx
        >>> from evaluation import evaluate
        >>> evaluate(nx.path_graph("ab"), nx.path_graph("xy"), {"a": "x", "b": "y"}).to_frame().loc[["ec", "s3"]]
            alignment  random
        ec        1.0     1.0
        s3        1.0     1.0
        """
        import pandas as pd

        columns = {"alignment": self.scores, **self.baselines} | ({"rewired": self.null.means} if self.null else {})
        return pd.DataFrame(columns, index=list(self.scores), dtype=float)

    def as_dict(self) -> dict[str, Any]:
        """Everything as JSON values, with the scores at the top level."""
        joined = dict(self.reference.inputs)
        if not isinstance(self.scored, Comparison):
            joined["skipped_pairs" if self.groups is None else "skipped_ids"] = len(self.scored.skipped)
        details = {"baselines": self.baselines, "by_confidence": self.by_confidence, "joined": joined}
        return self.scores | details | ({"null": self.null.as_dict()} if self.null else {})

    def as_row(self) -> dict[str, Any]:
        """One flat row for a table of alignments."""
        row = {"alignment": self.name, **self.scores}
        for baseline, scores in self.baselines.items():
            row |= {f"{baseline}_{name}": scores[name] for name in METRICS if name in scores}
        for name, facts in self.null.as_dict().items() if self.null else ():
            if isinstance(facts, dict):
                row |= {f"null_{name}_{fact}": facts[fact] for fact in ("mean", "sd", "share")}
        return row

    def summary(self) -> str:
        """The main scores beside their baselines, as lines of text."""
        rows = self._cells()
        widths = [max(len(title), 10) + 3 for title in rows[0][1:]]
        lines = [f"{label:<26}" + "".join(map(str.rjust, cells, widths)) for label, *cells in rows]
        return "\n".join([*(lines if self.shown else ()), *self._remarks()])

    def _cells(self) -> list[list[str]]:
        columns = dict(compared([self])) | ({"Rewired": self.null.means} if self.null else {})
        rows = ([METRICS[name].label, *(show(own.get(name)) for own in columns.values())] for name in self.shown)
        return [["", *columns], *rows]

    def _remarks(self) -> list[str]:
        if isinstance(self.scored, Groups):
            everywhere = self[f"groups_in_{len(self.reference.networks)}_species"]
            return [f"{self['groups']:,} groups hold {self['proteins']:,} proteins; {everywhere:,} have every species."]
        if isinstance(self.scored, Comparison):
            return [f"{self['pairs']:,} many-to-many pairs join {len(self.scored)} species."]
        if not isinstance(self.scored, Matching):
            first, second = self["paired_proteins1"], self["paired_proteins2"]
            return [
                f"{self['pairs']:,} many-to-many pairs join {first:,} and {second:,} proteins.",
                "EC and S3 need one-to-one pairs" + ("." if "recall" in self else ", and precision needs a truth."),
            ]
        lines = [f"{self['pairs']:,} pairs cover {self['coverage']:.1%} of network {self['smaller_network']}."]
        conserved = f"conserve {self['conserved_interactions']:,} of its {self['smaller_edges']:,} interactions"
        if fillers := self["pairs"] - self["plausible_pairs"]:
            lines.append(f"{fillers:,} only fill a place. The other {self['plausible_pairs']:,} {conserved}.")
            lines.append(f"EC, ICS, S3 and LCCS count all pairs. EC can be at most {self['max_ec']:.3f}.")
        else:
            lines.append(f"They {conserved}. EC can be at most {self['max_ec']:.3f}.")
        return lines + ([self.null.verdict()] if self.null else [])


def as_results(results: Evaluation | Sequence[Evaluation]) -> Sequence[Evaluation]:
    return [results] if isinstance(results, Evaluation) else results


def compared(results: Sequence[Evaluation]) -> list[tuple[str, Scores]]:
    """The label and scores of each alignment, and then of the first one's baselines."""
    alone = "Alignment" if results[0].groups is None else "Groups"
    own = [(result.name if len(results) > 1 else alone, result.scores) for result in results]
    for baseline, scores in results[0].baselines.items():
        counts = {name: round(value or 0) for name, value in scores.items() if isinstance(results[0].get(name), int)}
        own.append((BASELINES[baseline], scores | counts))  # a mean count is shown as a count
    return own
