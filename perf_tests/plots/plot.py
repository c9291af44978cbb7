#!/usr/bin/env python3
"""Draws the performance page's plots, NAME-map.svg and NAME-ratios.svg, from a benchmark run."""

import argparse
from pathlib import Path

import figures
import matplotlib
import results

DOCS = Path(__file__).resolve().parents[2] / "docs"
PLOTS = {"map": figures.draw_map_times, "ratios": figures.draw_ratios}


def write_plots(rows: list[results.Row], name: str, directory: Path) -> list[Path]:
    """Writes the plots for which there are cases, and returns their paths."""
    written = []
    # Text stays text, and the same results give the same bytes.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "kohash"}):
        for kind, make in PLOTS.items():
            if figure := make(rows):
                directory.mkdir(parents=True, exist_ok=True)
                written.append(directory / f"{name}-{kind}.svg")
                figure.savefig(written[-1], metadata={"Date": None, "Creator": None})
    return written


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path, nargs="+", help="kohash-bench's results on one machine")
    parser.add_argument("--name", help="by default that of the first file")
    parser.add_argument("--output", type=Path, default=DOCS / "plots", help="by default docs/plots")
    options = parser.parse_args()
    try:
        rows = [row for path in options.csv for row in results.read_rows(path)]
        written = write_plots(rows, options.name or options.csv[0].stem, options.output)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not written:
        parser.error("the results have no case with a peer")
    print(*written, sep="\n")


if __name__ == "__main__":
    main()
