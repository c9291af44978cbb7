"""Reads the CSV files that kohash-bench writes."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path

COLUMNS = ["suite", "case", "threads", "kohash_ns", "peer", "peer_ns", "ratio"]


@dataclass(frozen=True)
class Row:
    """One case against one peer."""

    suite: str
    case: str
    threads: int
    kohash_ns: float
    peer: str
    peer_ns: float

    @property
    def is_floor(self) -> bool:
        """Whether the peer is a limit, rather than an alternative."""
        return self.peer.startswith("floor")

    @property
    def ratio(self) -> float:
        return self.peer_ns / self.kohash_ns


def read_rows(path: Path) -> list[Row]:
    """Returns the rows that have a peer. Raises ValueError, naming the line, for a bad file."""
    with path.open(newline="") as file:
        lines = csv.reader(file)
        if next(lines, None) != COLUMNS:
            raise ValueError(f"{path}: the first line must be {','.join(COLUMNS)}")
        rows = []
        for fields in lines:
            try:
                suite, case, threads, kohash_ns, peer, peer_ns, _ = fields
                if not peer:  # a row of --no-peers
                    continue
                rows.append(
                    Row(suite, case, int(threads), parse_time(kohash_ns), peer, parse_time(peer_ns))
                )
            except ValueError as error:
                raise ValueError(f"{path}:{lines.line_num}: {error}") from error
    return rows


def parse_time(text: str) -> float:
    value = float(text)
    if not 0 < value < math.inf:
        raise ValueError(f"{text} is not a time")
    return value


def parse_count(text: str) -> int:
    """The number that a case's name gives as 16, 30K or 25M."""
    match = re.fullmatch(r"(\d+)([KMG]?)", text)
    if not match:
        raise ValueError(f"{text} is not a number of keys")
    return int(match[1]) * {"": 1, "K": 10**3, "M": 10**6, "G": 10**9}[match[2]]


def compute_speedups(rows: list[Row]) -> dict[tuple[str, str], list[float]]:
    """The ratio of each case and thread count, by suite and family (a name's first part)."""
    fastest: dict[tuple[str, str, int], float] = {}
    for row in rows:
        if not row.is_floor:
            key = (row.suite, row.case, row.threads)
            fastest[key] = min(row.ratio, fastest.get(key, math.inf))
    families: dict[tuple[str, str], list[float]] = {}
    for (suite, case, _), ratio in fastest.items():
        families.setdefault((suite, case.split("/")[0]), []).append(ratio)
    return families
