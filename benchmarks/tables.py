"""Figures as Markdown tables that also read well in a terminal."""

from collections.abc import Iterable, Sequence
from statistics import fmean


def percent(shares: Iterable[float]) -> str:
    """The mean as a percentage, or a dash when there is nothing to average."""
    values = list(shares)
    return f"{100 * fmean(values):.1f}" if values else "-"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is aligned left and the others right."""
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * widths[0], *(":".rjust(width, "-") for width in widths[1:])])
    print(f"\n## {title}\n")
    for label, *cells in lines:
        padded = [label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]
        print(f"| {' | '.join(padded)} |", flush=True)
