import tempfile
import unittest
from pathlib import Path

import figures
import numpy
import plot
import results
from results import Row

HIT = "bulk/hit/4+4/random/"
ROWS = [
    Row("core", HIT + "1M", 1, 8, "slow", 80),
    Row("core", HIT + "1M", 2, 4, "slow", 40),
    Row("core", HIT + "1M", 2, 4, "fast", 12),
    Row("core", HIT + "1M", 2, 4, "floor-gather", 1),
    Row("core", HIT + "30K", 2, 2, "fast", 1),
    Row("keyed", "sum/8+8/zipf/1M", 2, 5, "floor-known-rows", 1),
]


class Plots(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_speedups_use_fastest_peer_and_exclude_floors(self) -> None:
        self.assertEqual(results.compute_speedups(ROWS), {("core", "bulk"): [10, 3, 0.5]})

    def test_map_times_use_maximum_threads_sorted_by_size(self) -> None:
        figure = figures.draw_map_times(ROWS)
        assert figure
        self.assertEqual(
            [numpy.asarray(line.get_xydata()).tolist() for line in figure.axes[1].lines],
            [[[3e4, 2], [1e6, 4]], [[3e4, 1], [1e6, 12]], [[1e6, 40]]],
        )

    def test_plots_are_deterministic(self) -> None:
        rows = results.read_rows(Path(__file__).parents[1] / "results/h100.csv")
        first, second = (
            [path.read_text() for path in plot.write_plots(rows, name, self.directory)]
            for name in "ab"
        )
        self.assertEqual(first, second)
        self.assertIn(">cuco<", first[0])
        self.assertIn(">keyed: sum<", first[1])

    def test_floors_alone_produce_no_plot(self) -> None:
        self.assertEqual(plot.write_plots(ROWS[-1:], "none", self.directory), [])

    def test_rows_without_a_peer_are_skipped(self) -> None:
        path = self.directory / "mixed.csv"
        path.write_text(",".join(results.COLUMNS) + "\ncore,a,1,2,,,\ncore,b,1,2,peer,4,2\n")
        self.assertEqual(results.read_rows(path), [Row("core", "b", 1, 2, "peer", 4)])

    def test_a_bad_file_raises_with_its_line_number(self) -> None:
        header = ",".join(results.COLUMNS) + "\n"
        path = self.directory / "bad.csv"
        for text, message in [
            ("", "first line"),
            (header + "core,a,1,2\n", "bad.csv:2"),
            (header + "core,a,1,0,peer,1,1\n", "bad.csv:2: 0 is not a time"),
            (header + "core,a,1,1,peer,nan,1\n", "nan is not a time"),
        ]:
            path.write_text(text)
            with self.subTest(text), self.assertRaisesRegex(ValueError, message):
                results.read_rows(path)
