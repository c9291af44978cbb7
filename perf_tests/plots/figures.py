"""The performance page's plots. Each function returns None if the results lack its cases."""

import re
from statistics import geometric_mean

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from results import Row, compute_speedups, parse_count

OPERATIONS = ["build", "hit", "miss", "erase"]
BLUE = "#0055a4"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
PEER_COLOURS = ["#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#555555"]
PEER_MARKERS = "sv^Dx+"


def draw_map_times(rows: list[Row]) -> Figure | None:
    """The time of each bulk operation by table size, on the most threads."""
    pattern = re.compile(r"bulk/(\w+)/4\+4/random/(\w+)")
    cases = [
        (match[1], match[2], row)
        for row in rows
        if row.suite == "core" and not row.is_floor and (match := pattern.fullmatch(row.case))
    ]
    if not cases:
        return None
    threads = max(row.threads for _, _, row in cases)
    cases = [case for case in cases if case[2].threads == threads]
    sizes = sorted({size for _, size, _ in cases}, key=parse_count)

    styles: dict[str, tuple[str, str, float]] = {"Kohash": (BLUE, "o", 2.5)}
    for i, peer in enumerate(sorted({row.peer for _, _, row in cases})):
        styles[peer] = (PEER_COLOURS[i % 6], PEER_MARKERS[(i + i // 6) % 6], 1)
    times: dict[tuple[str, str], dict[int, float]] = {}
    for operation, size, row in cases:
        times.setdefault((operation, "Kohash"), {})[parse_count(size)] = row.kohash_ns
        times.setdefault((operation, row.peer), {})[parse_count(size)] = row.peer_ns

    figure = Figure(figsize=(9, 3.9), layout="constrained")
    panels = figure.subplots(1, len(OPERATIONS), sharex=True, sharey=True)
    legend = {}
    for panel, operation in zip(panels, OPERATIONS, strict=True):
        for name, (colour, marker, width) in styles.items():
            if points := sorted(times.get((operation, name), {}).items()):
                (legend[name],) = panel.loglog(
                    *zip(*points, strict=True), color=colour, marker=marker, lw=width, ms=4
                )
        panel.set_title(operation)
        panel.set_xlabel("keys")
        panel.set_xticks([parse_count(size) for size in sizes], sizes, fontsize=9)
        panel.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
        label_log_axis(panel, "y")
    panels[0].set_ylabel("ns per key (lower is faster)")
    figure.suptitle(f"Bulk calls on random 4-byte keys and values, threads: {threads:,}")
    figure.legend(
        legend.values(), legend.keys(), loc="outside lower center", ncols=4, frameon=False
    )
    return figure


def draw_ratios(rows: list[Row]) -> Figure | None:
    """Every case against its fastest peer, a line for each family of cases."""
    families = compute_speedups(rows)
    if not families:
        return None
    figure = Figure(figsize=(9, 1.3 + 0.24 * len(families)), layout="constrained")
    panel = figure.subplots()
    lines = range(len(families))
    panel.scatter(
        [ratio for family in families.values() for ratio in family],
        [line for line, family in enumerate(families.values()) for _ in family],
        marker="|",
        color="#888888",
        linewidths=0.8,
        label="a case",
    )
    means = [geometric_mean(family) for family in families.values()]
    panel.scatter(means, lines, color=BLUE, label="geometric mean", zorder=3)
    panel.axvline(1, color="black", lw=1)
    panel.set_xscale("log")
    label_log_axis(panel, "x")
    panel.set_yticks(lines, [f"{suite}: {family}" for suite, family in families])
    panel.set_ylim(len(families) - 0.4, -0.6)
    panel.set_xlabel("speedup vs. the fastest peer (right of 1, Kohash is faster)")
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def label_log_axis(panel: Axes, name: str) -> None:
    """Plain numbers at 1, 2, 5, 10 and so on."""
    axis = panel.xaxis if name == "x" else panel.yaxis
    axis.set_major_locator(LogLocator(subs=(1, 2, 5), numticks=20))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())
    axis.grid(color="#e5e5e5")
    panel.set_axisbelow(True)
