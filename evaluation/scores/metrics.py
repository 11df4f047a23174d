"""The scores that are shown beside their baselines: what they are called, and how they are printed."""

from __future__ import annotations

from typing import NamedTuple


class Metric(NamedTuple):
    label: str
    meaning: str
    kind: str


METRICS = {
    "nc": Metric("Node correctness", "Share of the proteins with a known partner that are paired with it", "Truth"),
    "nc_precision": Metric("NC precision", "Share of the pairs that can be checked that are right", "Truth"),
    "precision": Metric("Precision", "Share of all the pairs that are right", "Truth"),
    "recall": Metric("Recall", "Share of the true pairs that are found", "Truth"),
    "f1": Metric("F1", "Harmonic mean of precision and recall", "Truth"),
    "spe": Metric("SPE", "Share of the groups whose members are all of one true group", "Truth"),
    "cn": Metric("CN", "Proteins in those groups", "Truth"),
    "mne": Metric("MNE", "Mean normalised entropy of the true groups in a group; lower is better", "Truth"),
    "likely_precision": Metric("Precision from 0.5", "Share of the pairs from confidence 0.5 that are right", "Truth"),
    "likely_recall": Metric("Recall from 0.5", "Share of the true pairs found with confidence 0.5 or more", "Truth"),
    "average_precision": Metric("Average precision", "How well the ranking puts true pairs first", "Truth"),
    "functional_coherence": Metric("Functional coherence", "Mean overlap (Jaccard) of a pair's terms", "Function"),
    "functional_pairs": Metric("Functional pairs", "Pairs that share a term found on at most 100 proteins", "Function"),
    "annotated_coverage": Metric("Annotated coverage", "Annotated proteins that have an annotated partner", "Function"),
    "go_consistency": Metric("GO consistency", "Share of the groups whose annotated members share a term", "Function"),
    "sequence_score": Metric("Sequence score", "Sum of the scores of the pairs' hits", "Sequence"),
    "rbh_agreement": Metric("Best hits kept", "Share of the reciprocal best hits that are paired", "Sequence"),
    "groups": Metric("Groups", "With members in two species or more", "Coverage"),
    "protein_coverage": Metric("Proteins in groups", "Share of all proteins that are in a group", "Coverage"),
    "conserved_interactions": Metric(
        "Conserved interactions", "In two species or more, without the pairs that only fill a place", "Topology"
    ),
    "conserved_directly": Metric("On direct evidence", "Without interactions copied from other species", "Topology"),
    "ciq": Metric("CIQ", "Mean share of the species that have an interaction, or 0 if only one has", "Topology"),
    "ec": Metric("Edge correctness (EC)", "Share of the smaller network's interactions that are conserved", "Topology"),
    "ics": Metric("Induced structure (ICS)", "The same, among the larger network's paired proteins", "Topology"),
    "s3": Metric("Symmetric structure (S3)", "Conserved interactions over those in either species", "Topology"),
    "s3_aligned": Metric("S3 over aligned proteins", "S3, leaving out the proteins without a partner", "Topology"),
    "direct_ec": Metric("EC on direct evidence", "EC without interactions copied from other species", "Topology"),
    "direct_s3": Metric("S3 on direct evidence", "S3 without interactions copied from other species", "Topology"),
    "lccs_edges": Metric("Largest subgraph (LCCS)", "Interactions in the largest conserved subgraph", "Topology"),
}
BASELINES = {"sequence": "Sequence alone", "reciprocal_best": "Reciprocal best hits", "random": "Random"}


def show(value: float | None) -> str:
    """A score as it is printed: counts whole, shares to three places."""
    if value is None:
        return "-"
    return f"{value:,.0f}" if isinstance(value, int) or value > 1 else f"{value:.3f}"
