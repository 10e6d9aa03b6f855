"""The rows that are measured on the command line."""

import json
import shlex
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench import REGEX, Bench, Line, Run, duration, median_of, megabytes, versus

WORD = "function"
Way = tuple[str, Callable[[], Run]]


def best_of_each(bench: Bench, ways: list[Way], check: Callable[[str, Run], None]) -> dict[str, float]:
    """Each tool's best median. A way that takes over 1.5 times the quickest is run only once."""

    def measure(tool: str, way: Callable[[], Run]) -> float:
        run = way()
        check(tool, run)
        return run.seconds

    trials = [measure(*way) for way in ways]
    best: dict[str, float] = {}
    for (tool, way), trial in zip(ways, trials):
        repeats = bench.runs - 1 if trial < 1.5 * min(trials) else 0
        seconds = statistics.median([trial, *(measure(tool, way) for _ in range(repeats))])
        best[tool] = min(seconds, best.get(tool, seconds))
    return best


def xan(bench: Bench, pipeline: str) -> Way:
    """In `pipeline`, $0 is xan and $1 the CSV file."""
    return "xan", partial(bench.run, ["bash", "-o", "pipefail", "-c", pipeline, bench.peers / "bin/xan", bench.csv])


def engines(bench: Bench, *arguments: str | Path) -> list[Way]:
    return [(tool, partial(bench.run_python_peer, tool.lower(), *arguments)) for tool in ("DuckDB", "polars")]


def count(bench: Bench, question: str, query: str, regex: str, searches: list[str], targets: dict[str, float]) -> Iterator[Line]:
    def check(tool: str, run: Run) -> None:
        bench.agree(question, tool, int(run.output))

    def ours(path: Path, state: str) -> float:
        if state == "first sight":
            bench.forget()
        run = bench.run_curate("list", path, "--count", "--where", query)
        check("curate", run)
        return run.seconds

    pipelines = [
        pipeline
        for search in searches
        for pipeline in (
            f'"$0" parallel count -P {shlex.quote(f"search -s output {search}")} "$1"',
            f'"$0" search -p -s output {search} "$1" | "$0" count',
            f'"$0" search -Z -s output {search} "$1" | "$0" count',
        )
    ]
    for name, path, ways in [("CSV", bench.csv, [xan(bench, line) for line in pipelines]), ("JSONL", bench.jsonl, [])]:
        peers = best_of_each(bench, ways + engines(bench, path, regex), check)
        for state, target in targets.items():
            if state == "indexed":
                bench.index(path)
            yield versus(f"count a {question}, {name}, {state}", median_of(bench.runs, lambda: ours(path, state)), peers, target)


def count_regex(bench: Bench) -> Iterator[Line]:
    return count(bench, "regex", f"output:/{REGEX}/", REGEX, [f"-r '{REGEX}'"], {"first sight": 1, "indexed": 2})


def count_word(bench: Bench) -> Iterator[Line]:
    """curate ignores the case of a plain word, so the peers must too."""
    return count(bench, "word", f"output:{WORD}", f"(?i){WORD}", [f"-i {WORD}", f"-r '(?i){WORD}'"], {"indexed": 3})


def export(bench: Bench) -> Iterator[Line]:
    target = bench.scratch / "out.jsonl"

    def check(tool: str, _: Run) -> None:
        bench.agree("regex", f"{tool}'s export", target.read_bytes().count(b"\n"))
        target.unlink()

    search, write = f"-s output -r '{REGEX}'", f'"$0" to jsonl > {shlex.quote(str(target))}'
    ways = [
        xan(bench, f'"$0" parallel cat -P {shlex.quote(f"search {search}")} "$1" | {write}'),
        xan(bench, f'"$0" search -p {search} "$1" | {write}'),
        xan(bench, f'"$0" search -Z {search} "$1" | {write}'),
    ]
    peers = best_of_each(bench, ways + engines(bench, bench.csv, REGEX, target), check)
    bench.index(bench.csv)
    ours = partial(bench.run_curate, "export", bench.csv, "--where", f"is:any output:/{REGEX}/", "-o", target)
    yield versus("filter CSV and export JSONL, indexed", best_of_each(bench, [("curate", ours)], check)["curate"], peers, 2)


def near_duplicates(bench: Bench) -> Iterator[Line]:
    bench.forget()
    ours = bench.run_curate("list", bench.csv, "--where", "check:near-duplicate")
    theirs = bench.run_python_peer("rensa", bench.csv)
    pairs = json.loads((bench.data / "truth.json").read_text())["pairs"]

    def score(flagged: set[int]) -> tuple[float, str]:
        recall = sum(original in flagged or copy in flagged for original, copy, _ in pairs) / len(pairs)
        wrong = flagged.difference(row for pair in pairs for row in pair[:2])
        return recall, f"{recall:.2%}, {len(wrong):,} wrong"

    recall, scored = score({int(line.split()[0]) for line in ours.output.splitlines()})
    yield versus("near-duplicates, first sight", ours.seconds, {"rensa": theirs.seconds}, 5)
    yield versus("their peak memory", ours.peak_bytes, {"rensa": theirs.peak_bytes}, 4, megabytes)
    yield Line("their recall", scored, f"rensa {score(set(json.loads(theirs.output)))[1]}", "", "99%", recall >= 0.99)


def others(bench: Bench) -> Iterator[Line]:
    """curate alone, once each and in this order, on the indexed CSV file."""
    bench.index(bench.csv)
    for command in [
        "stats",
        "list --count --where 'words(response)>150'",
        "list --count --where check:duplicate",
        "list --where output:function --sort 'words(response)'",
        "accept --where is:any",
        "export -o out.csv",
        "undo",
    ]:
        verb, *arguments = shlex.split(command)
        run = bench.run_curate(verb, bench.csv, *(bench.scratch / word if word == "out.csv" else word for word in arguments))
        yield Line(f"`{command}`", duration(run.seconds))
    (bench.scratch / "out.csv").unlink()
