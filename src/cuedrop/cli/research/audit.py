"""`cuedrop audit`: which attributes each annotator relies on."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.cli.flags import AsJson, ClassMap, Favourable, option
from cuedrop.cli.impact import print_rates, print_warning
from cuedrop.cli.parsing import parse_columns, parse_mapping
from cuedrop.cli.reading import Reading
from cuedrop.cli.terminal import plain_console, printable
from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.audit import Finding

_BAR = 24


def command(
    source: Annotated[
        str, typer.Argument(metavar="DATA_OR_PROJECT", help="A table of decisions, or a project.")
    ],
    label: Annotated[str | None, option("COLUMN", "The decisions.")] = None,
    annotator: Annotated[str | None, option("COLUMN", "Who made each.")] = None,
    truth: Annotated[str | None, option("COLUMN", "The true outcomes.")] = None,
    mapping: ClassMap = None,
    hidden: Annotated[str | None, option("COLUMN", "Lists the attributes not shown.")] = None,
    exclude: Annotated[list[str] | None, option("COLUMNS", "Columns that nobody saw.")] = None,
    protected: Annotated[
        list[str] | None, option("COLUMNS", "Compare selection rates by these.")
    ] = None,
    favourable: Favourable = None,
    out: Annotated[Path | None, option("FILE", "Also write HTML.")] = None,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Find which attributes each annotator relies on, and whether it is only one."""
    from cuedrop.audit import audit_decisions
    from cuedrop.audit.decisions import kept_as_text
    from cuedrop.projects import Project, is_project
    from cuedrop.scoring import check_destinations

    check_destinations(out, source=source)
    if is_project(source):
        of_a_table = label, annotator, truth, mapping, hidden, exclude, protected, favourable
        if any(of_a_table) or reading != Reading():
            raise CuedropError(
                f"{source} is a project, so it takes only --out and --json. "
                "`cuedrop status` gives its selection rates."
            )
        with Project.open(source) as project:
            audit = project.audit()
    else:
        roles = annotator, truth, hidden
        table = reading.read(source, as_text=lambda names: kept_as_text(names, *roles))
        left_out = parse_columns(exclude or (), table)
        if label is None:
            raise CuedropError("Name the column that holds the decisions with --label.")
        audit = audit_decisions(
            table,
            label=label,
            annotator=annotator,
            truth=truth,
            hidden=hidden,
            exclude=left_out,
            mapping=parse_mapping(mapping),
            protected=parse_columns(protected or (), table),
            favourable=favourable,
        )
    if as_json:
        typer.echo(json.dumps(audit.to_dicts(), indent=2))
    else:
        print_warning(audit.impact)
        for finding in audit:
            _print(finding)
        if audit.impact is not None:
            print_rates(audit.impact, "everyone")
        if audit.disagreements:
            plain_console().print("Where the statements disagree", style="bold")
        for one in audit.disagreements:
            plain_console().print(f"  {printable(one.summary, 2000)}")
    if out is not None:
        audit.save(out)
        typer.echo(f"Wrote {out}", err=True)


def _print(finding: "Finding") -> None:
    console = plain_console()
    console.print(
        printable(f"{finding.annotator or 'Verdict'}: {finding.verdict}", 120), style="bold"
    )
    console.print(printable(str(finding), 4000))
    if finding.stated:
        console.print("\n  What they say")
    for claim in finding.stated:
        console.print(f"  {printable(claim.rule, 300)}: {claim.remark}")
    if finding.fits:
        console.print("\n  Answers predicted, cross-validated (95% interval)")
    for share in finding.fits.values():
        interval = f"({share.low:.0%} to {share.high:.0%})"
        console.print(f"  {share.name:<22}{_bar(share.value)} {share.value:4.0%} {interval}")
    for cue in finding.cues[:1]:
        answer = cue.bands[-1].answer
        console.print(f"\n  Answers of “{printable(answer)}”, by {printable(cue.attribute)}")
        for band in cue.bands:
            count, total = band.counts[answer], sum(band.counts.values())
            console.print(
                f"  {printable(band.values, 20):<22}{_bar(count / total)} {count} of {total}"
            )
    for number, cue in enumerate(finding.cues, start=1):
        console.print("\n" * (number == 1) + f"  {number}. {printable(cue.rule, 300)}")
    console.print()


def _bar(share: float) -> str:
    return ("█" * round(share * _BAR)).ljust(_BAR, "·")
