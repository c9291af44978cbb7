from pathlib import Path

from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

from spack.package import *

COMPONENTS = {
    "spatial": (True, "Neighbours and remap in meshes"),
    "hashfactory": (True, "The C interface"),
    "opencl": (False, "The OpenCL back end"),
    "sparse": (False, "Sparse matrices, on Kokkos Kernels"),
    "miniapps": (False, "The mini-apps"),
}


class Kohash(CMakePackage, CudaPackage, ROCmPackage):
    """Parallel hash tables for Kokkos programs."""

    # The checkout that holds this recipe.
    git = (Path(__file__).resolve().parent / "../../../../../..").resolve().as_uri()

    license("Apache-2.0")

    version("main", branch="main")

    # A loop's variables persist as class attributes, and must not hide Spack's own.
    for _back_end in ("serial", "openmp"):
        variant(_back_end, default=True, description=f"Kokkos's {_back_end} back end")
        depends_on(f"kokkos+{_back_end}", when=f"+{_back_end}")
    for _component, (_default, _text) in COMPONENTS.items():
        variant(_component, default=_default, description=_text)
    variant("mpi", default=False, description="Tables that span MPI ranks")

    conflicts("+miniapps", when="~spatial")
    conflicts("+cuda", when="cuda_arch=none")
    conflicts("+rocm", when="amdgpu_target=none")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("kokkos@3.4:5.3 +pic")
    depends_on("kokkos-kernels", when="+sparse")
    depends_on("mpi", when="+mpi")
    depends_on("opencl@1.2:", when="+opencl")
    depends_on("opencl-c-headers@2023.02.06:", when="+opencl")
    depends_on("opencl-clhpp@2.0.13:", when="+opencl")
    depends_on("cli11", when="+miniapps")
    depends_on("googletest", type="test")

    for _arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos+cuda cuda_arch={_arch}", when=f"+cuda cuda_arch={_arch}")
    for _arch in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos+rocm amdgpu_target={_arch}", when=f"+rocm amdgpu_target={_arch}")
    depends_on("kokkos+wrapper", when="+cuda")
    requires("^kokkos+cuda_lambda", when="+cuda ^kokkos@:4")

    def cmake_args(self):
        args = [
            self.define("Kokkos_ROOT", self.spec["kokkos"].prefix),
            self.define("Kohash_ENABLE_TESTS", self.run_tests),
            self.define_from_variant("Kohash_ENABLE_DISTRIBUTED", "mpi"),
            *(
                self.define_from_variant(f"Kohash_ENABLE_{name.upper()}", name)
                for name in COMPONENTS
            ),
        ]
        if self.spec.satisfies("+cuda"):
            args.append(self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx))
        if self.spec.satisfies("+rocm"):
            args.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        return args

    @run_after("install")
    @on_package_attributes(run_tests=True)
    def check_install(self):
        self.test_self_check()

    def test_self_check(self):
        """run kohash-info, which fails if a table gives a wrong result"""
        Executable(self.prefix.bin.join("kohash-info"))()
