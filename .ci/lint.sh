# shellcheck shell=bash
# The jobs that compile nothing. Sourced by .ci/run.

list_files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

job_format() {
  install_packages git clang-format
  list_files '*.cpp' '*.hpp' '*.hh' '*.c' '*.h' '*.cl' | xargs -0 clang-format --dry-run --Werror
}

job_shellcheck() {
  install_packages git shellcheck
  list_files '*.sh' .ci/run | xargs -0 shellcheck --external-sources
}

job_includes() {
  install_packages python3
  python3 .ci/check_includes.py
}

# make_python_tools DIR REQUIREMENT...
make_python_tools() {
  install_packages python3-venv
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet "${@:2}"
}

job_python() {
  install_packages git
  run_cached "${deps:?}/python" make_python_tools ruff==0.17.5 mypy==2.4.1 matplotlib==3.11.2
  export PATH=$deps/python/bin:$PATH PYTHONDONTWRITEBYTECODE=1 RUFF_NO_CACHE=true
  list_files '*.py' | xargs -0 ruff format --check
  list_files '*.py' | xargs -0 ruff check
  mypy --strict --cache-dir=build/mypy perf_tests/plots .ci/*.py
  python -m unittest discover --start-directory perf_tests/plots
  python -m unittest discover --start-directory .ci
}
