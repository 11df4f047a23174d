"""The neighbourhood of some proteins, with both species in one drawing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from evaluation.canvas import ACCENT, INK, LONGEST_LABEL, MUTED, SPECIES, add_key, ring_points, styled_axes, write_plot
from evaluation.lookup.facts import Facts, Protein
from ppialign.errors import InputError
from ppialign.naming.readable import shortened, xml_safe
from ppialign.runtime.output import FilePath

DRAWN_PROTEINS = 6
DRAWN_PARTNERS = 36  # more names than this do not fit around the ring
INNER_RING = 0.4  # of the proteins that were asked for; that of their partners has a radius of 1
CONSERVED = 0  # the other kinds of interaction are 1 and 2, after the only network that has them

Node = tuple[Protein | None, Protein | None]  # of each network
Links = dict[tuple[Node, Node], tuple[int, bool]]  # the kind of each interaction, and whether it is transferred


def plot_neighbourhood(answers: Sequence[Facts], ax: Axes | None = None) -> Axes:
    """Draw some proteins with their best counterparts, and around them their partners in both species.

    Args:
        answers: What `look_up` returned. Of more than two species, those of the first protein and of its best
            counterpart are drawn.
        ax: Where to draw. By default on a new figure.

    Returns:
        The axes. Their caption says if there were too many proteins or partners to draw all.

    >>> from evaluation import look_up
    >>> from ppialign import Network, align
    >>> run = align(Network.from_edges([("a", "b")]), Network.from_edges([("x", "y")]), [("a", "x", 300)])
    >>> from matplotlib.figure import Figure
    >>> sorted(text.get_text() for text in plot_neighbourhood(look_up(run, "a"), Figure().add_subplot()).texts)[1:]
    ['a', 'b', 'x', 'y']
    """
    if not (answers := _between_two_species(answers)):
        raise InputError("none of the proteins is in a network, so there is nothing to draw")
    first, asked = _first_network(answers), dict[Node, Facts]()
    for answer in answers:
        asked.setdefault(_centre(answer, first), answer)
    centres = list(asked)[:DRAWN_PROTEINS]
    links = _links([asked[centre] for centre in centres], first)
    partners = _by_interest(links, centres)
    # Partners of one kind and of the same proteins stand together, which keeps lines from crossing.
    ring = sorted(partners[:DRAWN_PARTNERS], key=lambda node: [links.get((c, node), (3,))[0] for c in centres])
    inner_radius = INNER_RING if len(centres) > 1 else 0
    inner = inner_radius * ring_points(len(centres))
    places = dict(zip([*centres, *ring], [*inner, *ring_points(len(ring))], strict=True))

    ax, colours = styled_axes(ax), (INK, *SPECIES)
    drawn = {ends: look for ends, look in links.items() if ends[1] in places}
    for (centre, node), (kind, transferred) in drawn.items():
        (line,) = ax.plot(
            *np.transpose([places[centre], places[node]]), ":" if transferred else "-", color=colours[kind]
        )
        line.set(linewidth=1.3 if kind == CONSERVED else 0.7, zorder=2 if kind == CONSERVED else 1)
    for node, (x, y) in places.items():
        colour = ACCENT if all(node) else SPECIES[node[0] is None]
        ax.scatter(x, y, 400 if node in centres else 45, colour if all(node) else "white", edgecolors=colour, zorder=3)
        _label(ax, node, x, y, node in centres)
        if node in centres and all(node):
            confidence = f"{asked[node].counterparts[0].confidence:.2f}"
            ax.text(x, y, confidence, color="white", fontsize=7, ha="center", va="center", zorder=4)
    ax.set(xlim=(-1.7, 1.7), ylim=(-1.12, 1.08))
    ax.set_axis_off()

    answer = asked[centres[0]]
    species = answer.species if answer.protein == centres[0][0] else answer.species[::-1]
    key = {"Conserved": Line2D([], [], color=INK)}
    key |= {f"Only in {name}": Line2D([], [], color=colour) for name, colour in zip(species, SPECIES, strict=True)}
    if any(transferred for _, transferred in drawn.values()):
        key["Transferred evidence"] = Line2D([], [], color=MUTED, linestyle=":")
    key["Counterparts, and their confidence"] = Line2D([], [], color=ACCENT, marker="o", linestyle="")
    add_key(ax, list(key.values()), list(key))
    counts = (len(centres), len(asked), "proteins asked for"), (len(ring), len(partners), "partners")
    if cut := [f"{shown} of {total:,} {noun}" for shown, total, noun in counts if shown < total]:
        ax.text(0, -1.12, f"Drawn: {' and '.join(cut)}", ha="center", color=MUTED, fontsize=8.5)
    return ax


def write_neighbourhood(answers: Sequence[Facts], path: FilePath) -> None:
    """Write `plot_neighbourhood` in the format that the file's name ends in."""
    write_plot(partial(plot_neighbourhood, answers), (7.5, 6.5), path)


def _between_two_species(answers: Sequence[Facts]) -> list[Facts]:
    """The answers as far as they concern the first protein's species and that of its best counterpart."""
    if not (known := [answer for answer in answers if answer.protein and len(answer.species) > 1]):
        return []
    best = max(known[0].counterparts, key=lambda found: found.confidence, default=None)
    own, other = known[0].species[0], best.species if best else known[0].species[1]
    opposite = {own: other, other: own}
    return [
        replace(answer, species=(home, opposite[home]), counterparts=answer.counterparts_in(opposite[home]))
        for answer in known
        if (home := answer.species[0]) in opposite
    ]


def _node(protein: Protein, counterpart: Protein | None, first: int) -> Node:
    return (protein, counterpart) if protein.network == first else (counterpart, protein)


def _centre(answer: Facts, first: int) -> Node:
    assert answer.protein
    return _node(answer.protein, answer.counterparts[0].protein if answer.counterparts else None, first)


def _first_network(answers: Sequence[Facts]) -> int:
    """The number of the network that takes the first colour."""
    proteins = [own for answer in answers for own in (answer.protein, *(c.protein for c in answer.counterparts))]
    return min(protein.network for protein in proteins if protein)


def _links(answers: Sequence[Facts], first: int) -> Links:
    links: Links = {}
    centre_of = {own: _centre(answer, first) for answer in answers for own in _centre(answer, first) if own}
    for answer in answers:
        best = answer.counterparts[0] if answer.counterparts else None
        # Without a counterpart here, the partners' counterparts may be those of a third species.
        alone = [replace(own, counterpart=None) for own in answer.interactions]
        only = [*best.only_own, *best.only_other] if best else alone
        kinds = [(own, 1 if own.partner.network == first else 2) for own in only]
        kinds += [(own, CONSERVED) for own in best.conserved] if best else []
        for own, kind in kinds:
            node = centre_of.get(own.partner) or _node(own.partner, own.counterpart, first)
            links[_centre(answer, first), node] = kind, own.transferred
    return links


def _by_interest(links: Links, centres: Sequence[Node]) -> list[Node]:
    """The partners: first those of conserved interactions, then shared ones, then direct evidence, then pairs."""
    conserved = {node for (_, node), (kind, _) in links.items() if kind == CONSERVED}
    direct = {node for (_, node), (_, transferred) in links.items() if not transferred}
    shared = Counter(node for _, node in links if node not in centres)
    return sorted(shared, key=lambda node: (node not in conserved, -shared[node], node not in direct, not all(node)))


def _label(ax: Axes, node: Node, x: float, y: float, is_centre: bool) -> None:
    for protein, colour, lift in zip(node, SPECIES, (4.4, -4.4), strict=True):
        if protein:
            name = shortened(protein.name, LONGEST_LABEL)
            gap, spread = (13, 1.3) if is_centre else (7, 1)
            offset = (gap if x >= 0 else -gap, lift * spread if all(node) else 0)
            label = ax.annotate(xml_safe(name), (x, y), offset, textcoords="offset points", color=colour, zorder=4)
            label.set(ha="left" if x >= 0 else "right", va="center", fontsize=7.5, parse_math=False, in_layout=False)
            if is_centre:
                label.set(fontsize=9.5, weight="bold", bbox={"color": "white", "pad": 0.3, "alpha": 0.85})
