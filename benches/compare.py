"""Runs curate and its peers side by side on seeded data, and prints a Markdown table. Needs Linux."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import commands
import dataset
import reviewing
from bench import Bench, Line, megabytes

PROJECT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "curate-bench"
CRATES = ["csvlens", "xan"]
PACKAGES = ["duckdb", "polars", "rensa", "visidata", "numpy"]
WORK: dict[str, Callable[[Bench], Iterator[Line]]] = {
    "first-screen": reviewing.first_screen,
    "last-row": reviewing.last_row,
    "reopen": reviewing.reopen,
    "filter": reviewing.regex_filter,
    "count-regex": commands.count_regex,
    "count-word": commands.count_word,
    "export": commands.export,
    "near-duplicates": commands.near_duplicates,
    "bulk": reviewing.bulk,
    "keys": reviewing.key_to_frame,
    "memory": reviewing.memory,
}


def parse_arguments() -> argparse.Namespace:
    def path(typed: str) -> Path:
        return Path(typed).resolve()

    names = [*WORK, "others"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, help="default: as many as --data holds, else 1000000")
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="NAME", help=", ".join(names))
    parser.add_argument("--runs", type=int, default=3, help="how many runs a median is taken of (default: 3)")
    parser.add_argument("--curate", type=path, metavar="PATH", help="default: a fresh release build")
    parser.add_argument("--peers", type=path, metavar="DIR", default=CACHE / "peers", help="default: %(default)s")
    parser.add_argument("--data", type=path, metavar="DIR", help=f"default: a folder in {CACHE}")
    arguments = parser.parse_args()
    if arguments.runs < 1 or (arguments.rows is not None and arguments.rows < 1000):
        parser.error("--runs must be at least 1, and --rows at least 1000")
    return arguments


def prepare(*command: str | Path) -> None:
    subprocess.run(command, cwd=PROJECT, stdout=sys.stderr, check=True)


def build_curate() -> Path:
    prepare("cargo", "build", "--release", "--locked", "--target-dir", "target")
    return PROJECT / "target/release/curate"


def install_peers(folder: Path) -> None:
    if crates := [crate for crate in CRATES if not (folder / "bin" / crate).exists()]:
        prepare("cargo", "install", "--locked", "--root", folder, *crates)
    if not (folder / "venv/bin/pip").exists():
        prepare(sys.executable, "-m", "venv", folder / "venv")
    if packages := [package for package in PACKAGES if not package_version(folder, package)]:
        prepare(folder / "venv/bin/pip", "install", *packages)


def package_version(folder: Path, package: str) -> str:
    found = folder.glob(f"venv/lib/*/site-packages/{package}-*.dist-info")
    return next((path.stem.partition("-")[2] for path in found), "")


def prepare_data(folder: Path, wanted: int | None) -> int:
    """Leaves the files in the page cache, and returns how many rows they have."""
    truth = folder / "truth.json"
    if not truth.exists():
        print(f"writing the data to {folder}", file=sys.stderr)
        dataset.write(folder, wanted or 1_000_000)
        os.sync()
    rows: int = json.loads(truth.read_text())["rows"]
    if wanted not in (None, rows):
        raise SystemExit(f"{folder} holds {rows:,} rows, not {wanted:,}; name another folder with --data")
    subprocess.run(["cat", folder / "rows.csv", folder / "rows.jsonl"], stdout=subprocess.DEVNULL, check=True)
    return rows


def describe(bench: Bench) -> str:
    processors = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.partition(": ")[2] for line in processors if line.startswith("model name")), os.uname().machine)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    programs = [bench.curate, *(bench.peers / "bin" / crate for crate in CRATES)]
    versions = [f"{program.name} {bench.run([program, '--version']).output.split()[-1]}" for program in programs]
    versions += [f"{package} {package_version(bench.peers, package)}" for package in PACKAGES]
    sizes = [megabytes(path.stat().st_size) for path in (bench.csv, bench.jsonl)]
    return (
        f"- Data: {bench.rows:,} rows, {sizes[0]} as CSV and {sizes[1]} as JSONL\n"
        f"- Hardware: {len(os.sched_getaffinity(0))} cores of {model}, {memory / 2**30:.0f} GiB, Linux\n"
        f"- Versions: {', '.join(versions)}"
    )


def report(bench: Bench, names: list[str]) -> None:
    print(describe(bench))
    if compared := [work for name, work in WORK.items() if name in names]:
        print("\n| Work | curate | Peers | Ratio | Target | Result |\n|---|---|---|---|---|---|")
        for line in (line for work in compared for line in work(bench)):
            result = {True: "met", False: "**missed**", None: ""}[line.is_met]
            print(f"| {' | '.join(line[:5])} | {result} |", flush=True)
    if "others" in names:
        print("\n| curate alone, indexed CSV | Time |\n|---|---|")
        for line in commands.others(bench):
            print(f"| {line.work} | {line.curate} |", flush=True)


def main() -> None:
    arguments = parse_arguments()
    curate = arguments.curate or build_curate()
    if not curate.is_file():
        raise SystemExit(f"there is no program at {curate}")
    install_peers(arguments.peers)
    data = arguments.data or CACHE / f"rows-{arguments.rows or 1_000_000}"
    rows = prepare_data(data, arguments.rows)
    # Beside the data, because /tmp may be in memory, where saving a verdict costs nothing.
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=data) as scratch:
        report(Bench(curate, arguments.peers, data, Path(scratch), rows, arguments.runs), arguments.only)


if __name__ == "__main__":
    main()
