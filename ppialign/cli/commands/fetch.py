"""`ppialign fetch`: download networks, sequences, annotations and benchmarks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from data_loaders.fetch.organisms import organism_code, taxon_number
from data_loaders.fetch.sources import BENCHMARK_SETS, STRING_KINDS, STRING_RELEASE
from ppialign.cli.messages import Messages
from ppialign.cli.options import quiet_option
from ppialign.errors import InputError


def _common_options(function: Callable[..., Any]) -> Any:
    folder = click.option(
        "-o",
        "--output",
        "folder",
        type=click.Path(file_okay=False),
        metavar="DIR",
        help="The data folder.  [default: ppialign/data in the user's cache]",
    )
    mirror = click.option("--mirror", metavar="URL", help="Download from this server, which has the same paths.")
    return folder(mirror(quiet_option(function)))


def _taxon_ids(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[int | str]:
    """Every species is checked before the first is downloaded."""
    database = str(ctx.command.name)
    try:
        known = (organism_code(value) if database == "go" else taxon_number(value, database) for value in values)
        return list(dict.fromkeys(known))
    except InputError as error:
        raise click.BadParameter(str(error)) from None


_taxa_argument = click.argument("taxa", metavar="TAXON...", nargs=-1, required=True, callback=_taxon_ids)
_refresh_option = click.option("--refresh", is_flag=True, help="Download again what is in the folder already.")


@click.group("fetch")
def command() -> None:
    """Download STRING, BioGRID, GO or the benchmark sets, and print the paths.

    \b
      ppialign fetch string yeast 9606 -o data

    A taxon is an NCBI id or the name of a model organism. A file that is in the data folder already is kept.
    """


@command.command()
@_taxa_argument
@click.option(
    "--kind", type=click.Choice(STRING_KINDS), default=STRING_KINDS[0], show_default=True, help="Which links file."
)
@click.option("--release", default=STRING_RELEASE, show_default=True, metavar="V", help="The version of STRING.")
@_refresh_option
@_common_options
def string(taxa: list[int], messages: Messages, **options: Any) -> None:
    """Fetch each species' links, info, aliases and sequences from STRING."""
    from data_loaders import fetch_string

    for taxon in taxa:
        paths = fetch_string(taxon, progress=messages.progress, **options)
        messages.close()
        click.echo("\n".join(map(str, paths.values())))


@command.command()
@_taxa_argument
@click.option("--release", metavar="V", help="A version of BioGRID, such as 4.4.230.  [default: the latest]")
@_refresh_option
@_common_options
def biogrid(taxa: list[int], refresh: bool, messages: Messages, **options: Any) -> None:
    """Fetch BioGRID's archive of all organisms, and unpack each species' file."""
    from data_loaders import fetch_biogrid

    for taxon in taxa:
        path = fetch_biogrid(taxon, refresh=refresh and taxon == taxa[0], progress=messages.progress, **options)
        messages.close()
        click.echo(path)


@command.command()
@_taxa_argument
@_refresh_option
@_common_options
def go(taxa: list[str], messages: Messages, **options: Any) -> None:
    """Fetch each species' annotations and then the ontology from the GO Consortium.

    A species that is no model organism is given by its UniProt code, such as ORYSJ for rice.
    """
    from data_loaders import fetch_go

    for species in taxa:
        paths = fetch_go(species, progress=messages.progress, **options)
        messages.close()
        click.echo(paths["annotations"])
    click.echo(paths["ontology"])


@command.command()
@click.argument("sets", nargs=-1, type=click.Choice(BENCHMARK_SETS, case_sensitive=False))
@_common_options
def benchmarks(sets: tuple[str, ...], messages: Messages, **options: Any) -> None:
    """Fetch the named benchmark sets, or all, and print the data folder.

    \b
      export PPIALIGN_DATA=$(ppialign fetch benchmarks)
    """
    from data_loaders import fetch_benchmarks

    folder = fetch_benchmarks(sets, progress=messages.progress, **options)
    messages.close()
    click.echo(folder)
