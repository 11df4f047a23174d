"""`ppialign convert`"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click
from cloup import option_group

from ppialign.cli import from_run
from ppialign.cli.hit_options import SCORE_OPTIONS, similarity_option
from ppialign.cli.inputs import Inputs
from ppialign.cli.messages import Messages
from ppialign.cli.options import INPUT, OUTPUT, RecordedCommand, quiet_option
from ppialign.cli.outputs import check_outputs
from ppialign.cli.reader_options import reader_options
from ppialign.errors import InputError
from ppialign.runtime.output import open_output
from ppialign.tables import cell, write_table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ppialign.model.network import Network

PREFIXES = "pqrstuvwxyzabcdefghi"  # of the new names in each network
ROWS_AT_ONCE = 100_000


@click.command("convert", cls=RecordedCommand, short_help="Write networks and hits as plain tables for other tools.")
@click.argument("networks", nargs=-1, type=INPUT, metavar="NET1 [NET2]")
@from_run.from_option
@option_group(
    "Tables",
    click.option("--weights", is_flag=True, help="Add each edge's weight as a third column."),
    click.option(
        "--shuffle",
        type=click.IntRange(min=0),
        metavar="SEED",
        help="Rename the proteins and reorder the rows, so that neither gives the answer away, and write key.tsv.",
    ),
    click.option(
        "-o",
        "--output",
        type=OUTPUT,
        metavar="FOLDER",
        help="Write network1.tsv, network2.tsv and similarity.tsv here. One network alone may go to a FILE.tsv or, by"
        " default, to standard output.",
    ),
    quiet_option,
)
@option_group("Hits (to write under the ids of the two networks)", similarity_option, *SCORE_OPTIONS)
@reader_options
def command(messages: Messages, **typed: Any) -> None:
    """Write the filtered networks, and each pair's best hit, as tab-separated tables without a header.

    \b
      ppialign convert --from run.json -o plain
      ppialign convert yeast.txt.gz fly.txt.gz --similarity hits.tsv -o plain

    A run of more than two species gives a table of hits for each two, such as similarity1-3.tsv.
    """
    options, protected = dict(typed), list[str]()
    if options["run"]:
        if options["networks"]:
            raise click.UsageError("--from gives the networks; leave them out")
        options, inputs, run = from_run.start(typed, messages)
        protected = from_run.files_of(run, options)
    elif len(options["networks"]) not in ((2,) if options["similarity"] else (1, 2)):
        raise click.UsageError("give one or two networks, and two with --similarity")
    else:
        inputs = Inputs.of(options, messages)
    weights, shuffle, count = options["weights"], options["shuffle"], len(inputs.rows)
    tables = [f"network{k}" for k in range(1, count + 1)]
    of_hits = {(s, t): f"similarity{s + 1}-{t + 1}" for s, t in combinations(range(count), 2)}
    if count == 2:
        of_hits = {} if inputs.search is None else {(0, 1): "similarity"}
    folder, targets = _targets(options["output"], [*tables, *of_hits.values(), *([] if shuffle is None else ["key"])])
    check_outputs(targets.values(), [*inputs.paths, *protected], [folder])
    import numpy as np

    networks = list(inputs.networks.values())
    for network in networks:
        if weights and network.n_edges and "weight" not in network.edge_attributes:
            raise InputError(f"{network.origin.path}: the edges have no weights; leave --weights out")
    for pair in of_hits.keys() - inputs.hits.keys():
        del targets[of_hits[pair]]
    rng = None if shuffle is None else np.random.default_rng(shuffle)
    names = [_names(network, prefix, rng) for network, prefix in zip(networks, PREFIXES, strict=False)]
    if any(re.search(r"\s", name) for own in names for name in own):
        messages.warn("some ids hold spaces, at which most aligners split a row; --shuffle gives them plain names")

    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:  # no table appears unless all were written
        files = {table: stack.enter_context(open_output(target)) for table, target in targets.items()}
        for table, network, own in zip(tables, networks, names, strict=False):
            if not network.n_edges:  # a list of ids, which reads back as it came
                write_table(files[table], None, zip(sorted(own)))
                continue
            ends = network.edges if rng is None else rng.permuted(network.edges, axis=1)
            _write(files[table], ends, (own, own), network.edge_attributes["weight"] if weights else None, rng)
        for (s, t), joined in inputs.hits.items():
            hits = joined.matrix.tocoo()
            _write(files[of_hits[s, t]], np.column_stack([hits.row, hits.col]), (names[s], names[t]), hits.data, rng)
        if rng is not None:
            key = (
                (new, old, k + 1) for k, n in enumerate(networks) for new, old in zip(names[k], n.names, strict=True)
            )
            write_table(files["key"], ("new_id", "id", "network"), key)
    if folder:
        messages.say(f"Wrote {', '.join(f'{table}.tsv' for table in targets)} in {folder}")


def _targets(output: str | None, tables: list[str]) -> tuple[Path | None, dict[str, str]]:
    """The folder, if there is one, and the path of each table."""
    path = Path(output or "-")
    is_file = str(path) == "-" or (not path.is_dir() and (bool(path.suffix) or path.exists()))
    if is_file and len(tables) == 1:
        return None, {tables[0]: str(path)}
    if str(path) == "-" or (is_file and path.exists()):
        raise click.UsageError(f"there are {len(tables)} tables to write; name a folder with -o")
    return path, {table: str(path / f"{table}.tsv") for table in tables}


def _names(network: Network, prefix: str, rng: np.random.Generator | None) -> Sequence[str]:
    return network.names if rng is None else [f"{prefix}{k}" for k in rng.permutation(network.n_nodes).tolist()]


def _write(
    file: IO[str],
    pairs: NDArray[np.integer],
    names: Sequence[Sequence[str]],
    values: NDArray[np.float64] | None,
    rng: np.random.Generator | None,
) -> None:
    import numpy as np

    order = np.arange(len(pairs)) if rng is None else rng.permutation(len(pairs))
    texts, codes = list(names), list(pairs.T)
    if values is not None:
        distinct, code = np.unique(values, return_inverse=True)
        texts, codes = [*texts, distinct.tolist()], [*codes, code]
    cells = [np.array(list(map(cell, column)), dtype=object) for column in texts]  # each is formatted once
    for start in range(0, len(order), ROWS_AT_ONCE):
        rows = order[start : start + ROWS_AT_ONCE]
        columns = [column[code[rows]].tolist() for column, code in zip(cells, codes, strict=True)]
        file.write("\n".join(map("\t".join, zip(*columns, strict=True))) + "\n")
