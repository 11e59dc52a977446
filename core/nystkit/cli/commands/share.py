"""``nystkit share``."""

from pathlib import Path
from typing import Annotated

import typer

from nystkit.cli.progress import progress_bar


def _list(title: str, lines: list[str]) -> None:
    if lines:
        typer.echo("\n  ".join([f"{title}:", *lines]))


def command(
    bids_dir: Annotated[Path, typer.Argument(help="The raw BIDS data set.")],
    bundle: Annotated[Path, typer.Argument(help="The zip file to write.")],
    site: Annotated[
        str, typer.Option(metavar="NAME", help="Your site's name. Use the same one each time.")
    ],
    key: Annotated[
        Path,
        typer.Option(
            metavar="FILE",
            help="The secret behind the pseudonyms; made if there is none. Keep it, outside the "
            "data set, and never send it.",
        ),
    ],
    licence: Annotated[
        str | None,
        typer.Option(
            "--licence",
            "--license",
            metavar="SPDX",
            help="Such as CC-BY-4.0. By default the data set's own if it is a known one; otherwise "
            "the bundle grants none.",
        ),
    ] = None,
    participant_label: Annotated[
        list[str] | None,
        typer.Option(metavar="L", help="Share this participant alone. Repeatable."),
    ] = None,
    keep_label: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT",
            help="A label or table cell that names nobody, to leave as it is and not as a code. "
            "Repeatable.",
        ),
    ] = None,
    keep_column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="A further column of the participants or sessions tables to share. Repeatable.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what leaves and what stays, and write nothing.")
    ] = False,
) -> None:
    """Make a pseudonymised bundle to send to another site."""
    from nystkit.sharing import share

    had_key = key.exists()
    with progress_bar("Sharing") as progress:
        shared = share(
            bids_dir,
            bundle,
            site=site,
            key=key,
            licence=licence,
            participants=participant_label or (),
            keep_labels=keep_label or (),
            keep_columns=keep_column or (),
            dry_run=dry_run,
            progress=progress,
        )
    if dry_run:
        _list("Leaves", [f"{own} as {new}" for own, new in shared.leaving.items()])
        _list("Columns that leave", [", ".join(shared.columns)] if shared.columns else [])
    _list("Stays", [f"{stem}: {why}" for stem, why in shared.staying.items()])
    _list(
        "Stays, as it cannot be read", [f"{stem}: {why}" for stem, why in shared.unreadable.items()]
    )
    _list("Also stays", [w if n == 1 else f"{w} ({n})" for w, n in sorted(shared.left_out.items())])
    _list(
        "Replaced by codes, which differ between sites (see --keep-label)",
        [f"{kind} {label!r} as {code}" for (kind, label), code in shared.replaced.items()],
    )
    if shared.consent_columns:
        typer.echo(f"Consent was read from: {', '.join(shared.consent_columns)}.")
    else:
        typer.echo("No table has a consent column, so every participant was taken to consent.")
    count, terms = len(shared.leaving), f"licence {shared.origin.licence}"
    if dry_run:
        typer.echo(f"Dry run: nothing was written. Recordings that would leave: {count}; {terms}.")
        if not had_key:
            typer.echo("There is no key yet, so the pseudonyms and codes above are only examples.")
    else:
        typer.echo(f"Wrote {bundle}. Recordings: {count}; {terms}.")
        if not had_key:
            typer.echo(f"Made the key {key}. Back it up for your next share, and never send it.")
    raise typer.Exit(int(bool(shared.unreadable)))
