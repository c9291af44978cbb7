#!/usr/bin/env python3
"""Checks the direction of #include directives. docs/contributing.md lists the rules."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Rows of directories, lowest first. A directory includes only itself and lower rows.
CORE_LAYERS = [
    ["platform"],
    ["storage", "primitives"],
    ["probing"],
    ["batch", "ref"],
    ["cpu", "gpu"],
    ["state"],
    ["dispatch"],
    ["table"],
    ["index"],
    ["public"],
    ["unordered_map"],
]
COMPONENT_LAYERS = {
    "opencl_backend": [["runtime"], ["codegen"], ["table"], ["public"]],
    "packages/distributed": [["mpi"], ["plan"], ["table"], ["public"]],
    "packages/hashfactory": [["common"], ["tables"], ["api"], ["public"]],
    "packages/sparse": [["common"], ["cpu", "gpu"], ["dispatch"], ["public"]],
    "packages/spatial": [
        ["common"],
        ["amr", "faces"],
        ["amr/bricks", "amr/cells"],
        ["amr/checks"],
        ["public"],
    ],
}
KERNEL_LAYERS = [["probing"], ["api", "batch"]]

# Public headers that every layer of the core may include. They rank as `storage` themselves.
CORE_BASE_HEADERS = {
    "Error",
    "Options",
    "Fields",
    "Hash",
    "Operations",
    "ViewElement",
    "InsertResult",
    "RowSpan",
    "Statistics",
}
# Headers that rank as another layer than their directory.
RANKED_HEADERS = {
    "core": {"storage": CORE_BASE_HEADERS, "unordered_map": {"UnorderedMap"}},
    "opencl_backend": {"runtime": {"OpenCLError", "OpenCLDevice", "OpenCLTypes", "OpenCLBuffer"}},
    "packages/distributed": {"plan": {"DistributedOptions", "ExchangePlan"}},
    "packages/hashfactory": {"common": {"HashFactory.h", "CLHash_Utilities.h"}},
    "packages/sparse": {"common": {"AssemblyOptions"}, "dispatch": {"SparsePattern", "SparseAdd"}},
    "packages/spatial": {"common": {"AmrGrid", "CellShape", "Hashing"}},
}

TEST_COMPONENTS = ("unit_tests", "perf_tests")
SOURCE_SUFFIXES = {".hpp", ".hh", ".h", ".cpp", ".c", ".cl"}
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def get_component(path: Path) -> str:
    """Returns `core`, `opencl_backend`, `packages/NAME` or a top-level directory."""
    return "/".join(path.parts[: 2 if path.parts[0] == "packages" else 1])


def get_header_name(path: Path) -> str:
    return path.name.removeprefix("Kohash_").removesuffix(".hpp")


def get_layer(path: Path) -> str:
    """Returns the layer of a library's file. One directly in `impl` is in layer `common`."""
    component = get_component(path)
    directories = path.relative_to(component).parts[:-1]
    if len(directories) > 1:
        return "/".join(directories[1:])
    for layer, names in RANKED_HEADERS.get(component, {}).items():
        if get_header_name(path) in names:
            return layer
    return "common" if directories == ("impl",) else "public"


def check_layers(layers: list[list[str]], source: Path, header: Path) -> str | None:
    rows = {layer: index for index, row in enumerate(layers) for layer in row}
    source_layer, header_layer = get_layer(source), get_layer(header)
    for layer in (source_layer, header_layer):
        if layer not in rows:
            return f"{layer} is not a known layer"
    if source_layer != header_layer and rows[header_layer] >= rows[source_layer]:
        return f"layer {source_layer} must not include layer {header_layer}"
    return None


def check_include(source: Path, header: Path) -> str | None:
    """Returns the rule that `source` breaks by including `header`, or None."""
    component, header_component = get_component(source), get_component(header)
    if component == header_component == "core":
        if len(header.parts) == 2 and get_header_name(header) in CORE_BASE_HEADERS:
            return None
        return check_layers(CORE_LAYERS, source, header)
    if component == header_component and component in COMPONENT_LAYERS:
        directory = source.relative_to(component).parts[0]
        if directory == "src" and get_layer(header) == "public":  # src/ defines the public API
            return None
        layers = KERNEL_LAYERS if directory == "kernels" else COMPONENT_LAYERS[component]
        return check_layers(layers, source, header)
    if component == header_component:
        return None

    if header_component in TEST_COMPONENTS or component == "core":
        return f"{component} must not include {header_component}"
    if component == "opencl_backend":  # a back end of the core's tables, so it needs internals
        if header_component != "core":
            return f"{component} must not include {header_component}"
        if get_layer(header) in ("cpu", "gpu"):
            return f"{component} must not include the core's strategies"
    elif component.startswith("packages/") and {"impl", "src"} & set(header.parts):
        return f"{component} may include only public headers of {header_component}"
    return None


def resolve_include(root: Path, source: Path, name: str) -> Path | None:
    """Returns the included file relative to `root`, or None if it is not part of the project."""
    packages = sorted(path.relative_to(root) for path in root.glob("packages/*/"))
    libraries: list[str | Path] = ["core", "opencl_backend", *packages]
    for directory in (source.parent, get_component(source), *libraries, *TEST_COMPONENTS, "."):
        header = Path(os.path.normpath(Path(directory, name)))
        if (root / header).is_file():
            return header
    return None


def find_violations(root: Path) -> Iterator[str]:
    for directory in ("core", "opencl_backend", "packages", *TEST_COMPONENTS):
        for path in sorted((root / directory).rglob("*")):
            if path.suffix not in SOURCE_SUFFIXES:
                continue
            source = path.relative_to(root)
            for line_number, line in enumerate(path.read_text("utf-8").splitlines(), start=1):
                match = INCLUDE.match(line)
                header = resolve_include(root, source, match[1]) if match else None
                if header and (rule := check_include(source, header)):
                    yield f"{source}:{line_number}: includes {header}: {rule}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, nargs="?", default=Path(__file__).resolve().parents[1])
    root = parser.parse_args().root
    if not (root / "core").is_dir():
        parser.error(f"root ({root}) has no directory core")
    violations = list(find_violations(root))
    print(*violations, f"{len(violations)} includes break a rule", sep="\n")
    return 1 if violations else 0


if __name__ == "__main__":
    sys.exit(main())
