"""`hyphexp stats`: the Hyph-bench paper's Tables 1 and 2, for any lists."""

import argparse

from hyphexp.app.commands.list_arguments import LIST_HELP, add_list_arguments, load_reporting
from hyphexp.app.tables import TABLE_FORMATS, render_table
from hyphexp.datasets.load import Dataset
from hyphexp.evaluation.statistics import describe_list

_HEADER = (
    "dataset",
    "licence",
    "ambiguous_before",
    "ambiguous_after",
    "size_kib",
    "lines",
    "mean_line_length",
    "mean_breaks",
    "left_min",
    "right_min",
    "letters",
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="LIST", help=LIST_HELP)
    parser.add_argument(
        "--format", dest="table_format", choices=TABLE_FORMATS, default="text", help="of the table"
    )
    add_list_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    rows = [_row(load_reporting(name, arguments)) for name in arguments.inputs]
    print(render_table(_HEADER, rows, arguments.table_format), end="")
    return 0


def list_row(dataset: Dataset) -> dict[str, object]:
    """A list's row of the table, by heading."""
    return dict(zip(_HEADER, _row(dataset), strict=True))


def _row(dataset: Dataset) -> list[object]:
    found = describe_list(dataset.words)
    return [
        f"{dataset.name} (pattern-labelled)" if dataset.pattern_labelled else dataset.name,
        dataset.licence,
        found.ambiguous_before,
        found.ambiguous_after,
        f"{found.size_bytes / 1024:.1f}",
        found.lines,
        f"{found.mean_line_length:.2f}",
        f"{found.mean_breaks:.2f}",
        found.margins and found.margins.left,
        found.margins and found.margins.right,
        found.letters,
    ]
