import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import check_includes

HEADERS = [
    "core/Kohash_Map.hpp",
    "core/Kohash_Error.hpp",
    "core/impl/platform/Config.hpp",
    "core/impl/cpu/Pipeline.hpp",
    "core/impl/state/State.hpp",
    "opencl_backend/Kohash_OpenCL.hpp",
    "opencl_backend/Kohash_OpenCLDevice.hpp",
    "opencl_backend/impl/runtime/Memory.hpp",
    "opencl_backend/impl/table/Launches.hpp",
    "opencl_backend/kernels/batch/update.cl",
    "packages/sparse/Kohash_Sparse.hpp",
    "packages/sparse/impl/Rows.hpp",
    "packages/sparse/impl/cpu/Merge.hpp",
    "packages/distributed/impl/plan/SendPlan.hpp",
    "packages/hashfactory/HashFactory.h",
    "packages/hashfactory/Kohash_HashFactory.hpp",
    "packages/spatial/impl/amr/cells/Table.hpp",
    "unit_tests/core/support.hpp",
    "perf_tests/core/Table.hpp",
]

# Each case is a source file and the operand of its one #include.
ACCEPTED = [
    ("core/impl/cpu/a.hpp", '"Pipeline.hpp"'),
    ("core/impl/cpu/a.hpp", '"../platform/Config.hpp"'),
    ("core/impl/platform/a.hpp", '"../../Kohash_Error.hpp"'),
    ("core/impl/platform/a.hpp", "<vector>"),
    ("core/Kohash_Set.hpp", '"impl/state/State.hpp"'),
    ("opencl_backend/impl/codegen/a.hpp", '"../runtime/Memory.hpp"'),
    ("opencl_backend/impl/codegen/a.hpp", "<impl/state/State.hpp>"),
    ("opencl_backend/impl/runtime/a.hpp", '"../../Kohash_OpenCLDevice.hpp"'),
    ("opencl_backend/src/runtime/a.cpp", '"Kohash_OpenCL.hpp"'),
    ("packages/sparse/a.hpp", '"impl/Rows.hpp"'),
    ("packages/sparse/a.hpp", "<Kohash_Map.hpp>"),
    ("packages/sparse/impl/cpu/a.hpp", '"../Rows.hpp"'),
    ("packages/sparse/impl/Kohash_SparsePattern.hpp", '"cpu/Merge.hpp"'),
    ("packages/distributed/impl/table/a.hpp", '"../plan/SendPlan.hpp"'),
    ("packages/hashfactory/impl/common/a.hpp", '"../../HashFactory.h"'),
    ("packages/hashfactory/src/api/a.cpp", '"Kohash_HashFactory.hpp"'),
    ("packages/spatial/impl/amr/checks/a.hpp", '"../cells/Table.hpp"'),
    ("unit_tests/core/a.cpp", "<impl/state/State.hpp>"),
    ("perf_tests/opencl/a.cpp", '"core/Table.hpp"'),
]
REJECTED = [
    ("core/impl/cpu/a.hpp", '"../state/State.hpp"'),
    ("core/impl/cpu/a.hpp", "<impl/state/State.hpp>"),
    ("core/impl/gpu/a.hpp", '"../cpu/Pipeline.hpp"'),
    ("core/impl/index/a.hpp", '"../../Kohash_Map.hpp"'),
    ("core/impl/unknown/a.hpp", '"../platform/Config.hpp"'),
    ("core/Kohash_Hash.hpp", '"impl/state/State.hpp"'),
    ("core/Kohash_Set.hpp", "<Kohash_Sparse.hpp>"),
    ("opencl_backend/impl/runtime/a.hpp", '"../table/Launches.hpp"'),
    ("opencl_backend/src/codegen/a.cpp", '"impl/table/Launches.hpp"'),
    ("opencl_backend/impl/table/a.hpp", '"../../Kohash_OpenCL.hpp"'),
    ("opencl_backend/impl/table/a.hpp", "<impl/cpu/Pipeline.hpp>"),
    ("opencl_backend/impl/table/a.hpp", "<Kohash_Sparse.hpp>"),
    ("opencl_backend/kernels/probing/a.cl", '"../batch/update.cl"'),
    ("packages/sparse/a.hpp", "<impl/platform/Config.hpp>"),
    ("packages/hashfactory/a.hpp", "<impl/runtime/Memory.hpp>"),
    ("packages/sparse/a.hpp", '"../../unit_tests/core/support.hpp"'),
    ("packages/sparse/impl/a.hpp", '"cpu/Merge.hpp"'),
    ("packages/sparse/impl/gpu/a.hpp", '"../cpu/Merge.hpp"'),
    ("packages/sparse/impl/a.hpp", '"../Kohash_Sparse.hpp"'),
    ("packages/distributed/impl/mpi/a.hpp", '"../plan/SendPlan.hpp"'),
    ("packages/hashfactory/impl/common/a.hpp", '"../../Kohash_HashFactory.hpp"'),
    ("packages/spatial/impl/amr/bricks/a.hpp", '"../cells/Table.hpp"'),
    ("perf_tests/core/a.cpp", '"../../unit_tests/core/support.hpp"'),
    ("unit_tests/core/a.cpp", '"core/Table.hpp"'),
]


class CheckIncludes(unittest.TestCase):
    def create_tree(self, source: str, operand: str) -> Path:
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in (*HEADERS, source):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).touch()
        (root / source).write_text(f"// A comment.\n#include {operand}\n")
        return root

    def test_accepts_allowed_includes(self) -> None:
        for case in ACCEPTED:
            with self.subTest(case):
                self.assertEqual(list(check_includes.find_violations(self.create_tree(*case))), [])

    def test_reports_file_and_line_of_each_violation(self) -> None:
        for source, operand in REJECTED:
            with self.subTest((source, operand)):
                violations = check_includes.find_violations(self.create_tree(source, operand))
                self.assertEqual([text.split(" ")[0] for text in violations], [f"{source}:2:"])

    def test_exit_status_reports_violations(self) -> None:
        for case, expected_status in ((ACCEPTED[0], 0), (REJECTED[0], 1)):
            command = [sys.executable, check_includes.__file__, str(self.create_tree(*case))]
            status = subprocess.run(command, capture_output=True).returncode
            self.assertEqual(status, expected_status, case)
