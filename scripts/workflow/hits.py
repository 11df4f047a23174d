"""Give each pair its part of the hit tables that a table of species names: hits.py SPECIES FOLDER [READER OPTIONS]"""

from __future__ import annotations

from pathlib import Path

import click
import numpy as np
from ppialign.cli.many_inputs import Inputs
from species import pairs_of

from ppialign import InputError
from ppialign.cli.messages import Messages
from ppialign.cli.reader_options import Reader, reader_options
from ppialign.tables import write_columns


@click.command()
@click.argument("species")
@click.argument("folder", type=Path)
@reader_options
def main(species: str, folder: Path, reader: Reader) -> None:
    try:
        inputs = Inputs.gather((), species, reader)
        tables = inputs.tables(inputs.networks(Messages()))
    except InputError as error:
        raise click.ClickException(str(error)) from None
    folder.mkdir(parents=True, exist_ok=True)
    for name, pair in pairs_of(inputs.rows).items():
        for turn in 1, -1:
            if hits := tables.get((pair.first.name, pair.second.name)[::turn]):
                first, second = np.array(hits.ids, object)[np.array([hits.first, hits.second])][::turn].tolist()
                # The header states the type of the scores.
                columns = {"protein1": first, "protein2": second, hits.score_type: hits.scores.tolist()}
                z_scores = {} if hits.z_scores is None else {"z_score": hits.z_scores.tolist()}
                write_columns(folder / f"{name}.tsv", columns | z_scores)


if __name__ == "__main__":
    main()
