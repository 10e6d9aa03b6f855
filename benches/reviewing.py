"""The rows that are measured in a terminal."""

import csv
import itertools
import math
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import REGEX, Bench, Line, duration, median_of, megabytes, versus
from model import DELAY, serving
from terminal import Terminal

# csvlens redraws on a key, or else every 250 ms. Keys any closer than this would take time from its scan.
NUDGE = 0.01
QUICK_NUDGE = 0.0005
KEYS = 1000
KEYS_AN_OPENING = 90
BETWEEN_KEYS = 0.002
FIRST_ITEM = r"\A.* · 1 of "
FIRST_HIT = r"\A.*function/ · 1 of ([\d,]+) "


def reach_last_row(bench: Bench, path: Path) -> float:
    with bench.reviewer(path) as reviewer:
        reviewer.wait(r"\A.* · [\d,]+ of ")
        reviewer.time("G", rf"\A.* {bench.rows:,} of {bench.rows:,} ")
        seconds = reviewer.drawn - reviewer.started
        # The next opening resumes where this one leaves off.
        reviewer.time("g", FIRST_ITEM)
        reviewer.time("j", r"\A.* · 2 of ")
        return seconds


def csvlens_last_row(bench: Bench) -> dict[str, float]:
    def measure() -> float:
        with bench.csvlens(bench.csv) as csvlens:
            csvlens.wait(rf"\[Row 1/{bench.rows},", NUDGE)
            csvlens.send("G")
            # Its first G can stop a few rows short.
            csvlens.wait(rf"\[Row {bench.rows}/{bench.rows},", QUICK_NUDGE, "G")
            return csvlens.drawn - csvlens.started

    return {"csvlens": median_of(bench.runs, measure)}


def wait_until_read(bench: Bench, reviewer: Terminal, rows: int | None = None) -> None:
    reviewer.wait(rf"\A(?!.*reading).* of {rows or bench.rows:,} ")


def start_filter(reviewer: Terminal) -> float:
    """The query is pasted, so that no half-typed one runs first."""
    reviewer.time("/", "Enter keep")
    return reviewer.send(f"\x1b[200~/{REGEX}/\x1b[201~\r")


def small_file(bench: Bench) -> Path:
    path = bench.scratch / "hundred.csv"
    with bench.csv.open(newline="", encoding="utf-8") as large, path.open("w", newline="", encoding="utf-8") as small:
        csv.writer(small, lineterminator="\n").writerows(itertools.islice(csv.reader(large), 101))
    return path


def first_screen(bench: Bench) -> Iterator[Line]:
    def ours(path: Path) -> float:
        bench.forget()
        with bench.reviewer(path) as reviewer:
            reviewer.wait(FIRST_ITEM)
            return reviewer.drawn - reviewer.started

    def theirs(path: Path) -> float:
        with bench.csvlens(path) as csvlens:
            csvlens.wait(r"\[Row 1/", QUICK_NUDGE)
            return csvlens.drawn - csvlens.started

    small = small_file(bench)
    for name, path, table in [("100 rows", small, small), ("CSV", bench.csv, bench.csv), ("JSONL", bench.jsonl, bench.csv)]:
        mine, peer = zip(*[(ours(path), theirs(table)) for _ in range(bench.runs * 7)])
        yield versus(f"first screen, {name}", statistics.median(mine), {"csvlens": statistics.median(peer)}, 1)


def last_row(bench: Bench) -> Iterator[Line]:
    def ours(path: Path) -> float:
        bench.forget()
        return reach_last_row(bench, path)

    peer = csvlens_last_row(bench)
    for name, path in [("CSV", bench.csv), ("JSONL", bench.jsonl)]:
        yield versus(f"last row, first open, {name}", median_of(bench.runs, lambda: ours(path)), peer, 2)


def reopen(bench: Bench) -> Iterator[Line]:
    bench.index(bench.csv)
    bench.run_curate("accept", bench.csv, "--where", "is:any")
    ours = median_of(bench.runs, lambda: reach_last_row(bench, bench.csv))
    yield versus("last row, reopened with every row decided", ours, csvlens_last_row(bench), 5)


def regex_filter(bench: Bench) -> Iterator[Line]:
    def ours() -> tuple[float, float]:
        bench.index(bench.csv)
        with bench.reviewer(bench.csv) as reviewer:
            wait_until_read(bench, reviewer)
            sent = start_filter(reviewer)
            reviewer.wait(FIRST_HIT)
            first = reviewer.drawn - sent
            found = reviewer.wait(rf"\A(?!.*filtering){FIRST_HIT}")
            bench.agree("regex", "curate's reviewer", int(found[1].replace(",", "")))
            return first, reviewer.drawn - sent

    def theirs() -> float:
        with bench.csvlens(bench.csv) as csvlens:
            csvlens.wait(rf"\[Row 1/{bench.rows},", NUDGE)
            csvlens.time(f"&{REGEX}", r"Filter: .*function")
            sent = csvlens.send("\r")
            bench.agree("regex", "csvlens", int(csvlens.wait(r'function": \S+/(\d+)\]', NUDGE)[1]))
            return csvlens.drawn - sent

    first, whole = map(statistics.median, zip(*[ours() for _ in range(bench.runs)]))
    yield versus("regex filter in the reviewer", whole, {"csvlens": median_of(bench.runs, theirs)}, 4)
    yield Line("its first hit", duration(first), target="50 ms", is_met=first <= 0.05)


def bulk(bench: Bench) -> Iterator[Line]:
    def ours() -> tuple[float, float]:
        bench.index(bench.csv)
        with bench.reviewer(bench.csv) as reviewer:
            wait_until_read(bench, reviewer)
            accept = reviewer.time("A", "y/n") + reviewer.time("y", r"\A.* 0 left +saved")
            return accept, reviewer.time("u", rf"\A.* {bench.rows:,} left +saved")

    accept, undo = map(statistics.median, zip(*[ours() for _ in range(bench.runs)]))
    peer = {"csvlens's last row": csvlens_last_row(bench)["csvlens"]}
    yield versus("accept every row", accept, peer, 10)
    yield versus("undo that", undo, peer, 10)


def accept_items(reviewer: Terminal, job: str = "") -> list[float]:
    """Times `a` while the header names `job`. The first key creates the review's file, and is left out."""
    times: list[float] = []
    while len(times) <= KEYS_AN_OPENING and job in reviewer.lines[0]:
        times.append(reviewer.time("a", rf"\A.* {len(times) + 1} ✓"))
        reviewer.rest(BETWEEN_KEYS)
    return times[1:]


def key_to_frame(bench: Bench) -> Iterator[Line]:
    def when_read(path: Path, rows: int) -> list[float]:
        bench.forget()
        with bench.reviewer(path) as reviewer:
            wait_until_read(bench, reviewer, rows)
            return accept_items(reviewer)

    def while_scanning() -> list[float]:
        bench.forget()
        with bench.reviewer(bench.csv) as reviewer:
            reviewer.wait(r"\A.* reading ")
            return accept_items(reviewer, "reading")

    def while_filtering() -> list[float]:
        bench.forget()
        with bench.reviewer(bench.csv) as reviewer:
            wait_until_read(bench, reviewer)
            start_filter(reviewer)
            reviewer.wait(FIRST_HIT)
            return accept_items(reviewer, "filtering")

    def while_regenerating() -> list[float]:
        bench.forget()
        with serving() as url, bench.reviewer(bench.csv, "--endpoint", url, "--model", "mock", "--concurrency", "16") as reviewer:
            wait_until_read(bench, reviewer)
            start_filter(reviewer)
            reviewer.wait(rf"\A(?!.*filtering){FIRST_HIT}")
            reviewer.time("W\r", "y/n")
            reviewer.time("y", r"\A.* regenerating ")
            # By then the replies are arriving.
            reviewer.rest(1.5 * DELAY)
            return accept_items(reviewer, "regenerating")

    def collect(session: Callable[[], list[float]]) -> list[float]:
        times: list[float] = []
        for _ in range(20):
            if len(times) < KEYS:
                times += session()
        return sorted(times)

    def p99(times: list[float]) -> float:
        return times[math.ceil(len(times) * 0.99) - 1]

    small = small_file(bench)
    peer = {"curate on 100 rows": p99(collect(lambda: when_read(small, 100)))}
    sessions = {
        "file read": lambda: when_read(bench.csv, bench.rows),
        "during the first scan": while_scanning,
        "during a filter": while_filtering,
        "during a batch of requests": while_regenerating,
    }
    for name, session in sessions.items():
        if times := collect(session):
            yield versus(f"`a` to frame, {name}, p99 of {len(times):,}", p99(times), peer, 0.5)
        else:
            yield Line(f"`a` to frame, {name}", "the job ended before a second key")


def memory(bench: Bench) -> Iterator[Line]:
    bench.forget()
    with bench.reviewer(bench.csv) as reviewer:
        wait_until_read(bench, reviewer)
        accept_items(reviewer)
        start_filter(reviewer)
        reviewer.wait(rf"\A(?!.*filtering){FIRST_HIT}")
        busy = 0.0
        while busy < 30 and reviewer.cpu_share(0.25) > 0.1:
            busy += 0.25
        idle, peak = reviewer.cpu_share(3), reviewer.peak_bytes()
    visidata = bench.run_python_peer("visidata", bench.csv)
    bench.agree("rows", "VisiData", int(visidata.output))
    yield versus("peak memory while reviewing", peak, {"VisiData": visidata.peak_bytes}, 10, megabytes)
    yield Line(f"CPU when idle, after {busy:g} s of background work", f"{idle:.1%}", target="0%", is_met=idle == 0)
