"""Give each pair its part of the hit tables that a table of species names: hits.py SPECIES FOLDER [READER OPTIONS]"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click
from species import pairs_of, read_rows

from data_loaders.search.table import write_similarity
from ppialign import InputError
from ppialign.cli.inputs import Inputs
from ppialign.cli.messages import Messages
from ppialign.cli.reader_options import Reader, reader_options
from ppialign.model.similarity import turned


def readable_inputs(species: str, reader: Reader) -> Inputs:
    """Leave out a species whose network cannot be read. Its own pairs then fail, and the others go on."""
    options: dict[str, Any] = {"networks": (), "species": species, "reader": reader}
    inputs = Inputs.of(options, Messages(), search=False)
    try:
        _ = inputs.networks
    except (InputError, OSError):
        names = [row.name for row in inputs.rows]
        unreadable = [name for name in names if not _is_readable(options | {"leave_out": set(names) - {name}})]
        return Inputs.of(options | {"leave_out": unreadable}, Messages(), search=False)
    return inputs


def _is_readable(options: dict[str, Any]) -> bool:
    try:
        return bool(Inputs.of(options, Messages(), search=False).networks)
    except (InputError, OSError) as error:
        Messages().warn(f"going on without a species: {error}")
        return False


@click.command()
@click.argument("species")
@click.argument("folder", type=Path)
@reader_options
def main(species: str, folder: Path, reader: Reader) -> None:
    try:
        tables = readable_inputs(species, reader).tables
    except InputError as error:
        raise click.ClickException(str(error)) from None
    tables |= {(second, first): turned(hits) for (first, second), hits in tables.items()}
    folder.mkdir(parents=True, exist_ok=True)
    for name, pair in pairs_of(read_rows(species)).items():
        if hits := tables.get((pair.first.name, pair.second.name)):
            write_similarity(hits, folder / f"{name}.tsv")
            # No header tells Foldseek's bits from BLAST's, or known orthologs from hits.
            (folder / f"{name}.type").write_text(hits.score_type)


if __name__ == "__main__":
    main()
