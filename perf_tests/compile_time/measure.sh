#!/usr/bin/env bash
# measure.sh COMPILER [FLAG...]
# Compiles each program of this directory at -O3, and prints its CPU time relative to Baseline.cpp.
# Each time is the minimum of REPETITIONS runs (default: 3). It also works as CMake's compiler
# launcher for Baseline.cpp, whose source argument it drops.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
TIMEFORMAT='%U %S'

if (($# == 0)); then
  echo "usage: $0 COMPILER [FLAG...]" >&2
  exit 2
fi
directory=$(dirname "${BASH_SOURCE[0]}")
compile=()
for argument; do
  [[ $argument == *Baseline.cpp || $argument == -c || $argument == -O* ]] || compile+=("$argument")
done
[[ " $* " == *" -o "* ]] || compile+=(-o /dev/null)

# measure_seconds PROGRAM: prints the user and system time of the compiler and its subprocesses.
measure_seconds() {
  for _ in $(seq "${REPETITIONS:-3}"); do
    { time "${compile[@]}" -O3 -c "$directory/$1.cpp" >&3 2>&3; } 3>&2 2>&1
  done | awk '{ print $1 + $2 }' | sort -n | sed -n 1p
}

for program in Baseline MapRef MapBulk IndexInOrder; do
  seconds=$(measure_seconds "$program")
  awk -v program="$program" -v seconds="$seconds" -v baseline="${baseline:=$seconds}" \
    'BEGIN { printf "%-13s %6.2f s %5.2fx\n", program, seconds, seconds / baseline }'
done
