"""What every measurement shares: the programs, the data, a scratch folder, and the shape of a result."""

import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from terminal import Terminal

REGEX = r"(?i)the\s+function"


class Line(NamedTuple):
    """A row of the table."""

    work: str
    curate: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    is_met: bool | None = None


class Run(NamedTuple):
    seconds: float
    output: str
    peak_bytes: int


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def versus(work: str, ours: float, peers: Mapping[str, float], target: float, show: Callable[[float], str] = duration) -> Line:
    """The ratio is the best peer's figure over curate's, so more is better."""
    ranked = sorted(peers.items(), key=lambda peer: peer[1])
    ratio = ranked[0][1] / ours
    listed = ", ".join(f"{name} {show(figure)}" for name, figure in ranked)
    return Line(work, show(ours), listed, f"{ratio:.2f}×", f"{target:g}×", ratio >= target)


def median_of(runs: int, measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(runs))


@dataclass
class Bench:
    curate: Path
    peers: Path
    data: Path
    scratch: Path
    rows: int
    runs: int

    def __post_init__(self) -> None:
        self.csv, self.jsonl = self.data / "rows.csv", self.data / "rows.jsonl"
        self.counts: dict[str, dict[str, int]] = {}
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("CURATE_")}
        folders = {f"XDG_{kind}_HOME": str(self.scratch / kind.lower()) for kind in ("CACHE", "CONFIG", "DATA")}
        self.environment = inherited | folders

    def agree(self, question: str, tool: str, count: int) -> None:
        answers = self.counts.setdefault(question, {})
        if any(count != other for other in answers.values()):
            raise SystemExit(f"{tool} counts {count} for {question}, against {answers}")
        answers[tool] = count

    def run(self, command: Sequence[str | Path]) -> Run:
        with (self.scratch / "stderr").open("w+") as errors:
            start = time.perf_counter()
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=self.environment) as process:
                output = process.stdout.read() if process.stdout else b""
                _, status, usage = os.wait4(process.pid, 0)
                seconds = time.perf_counter() - start
            if status:
                errors.seek(0)
                raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        return Run(seconds, output.decode(), usage.ru_maxrss * 1024)

    def run_python_peer(self, *arguments: str | Path) -> Run:
        """The time is the peer's own, which leaves out Python's start and the imports."""
        run = self.run([self.peers / "venv/bin/python", Path(__file__).with_name("peers.py"), *arguments])
        seconds, answer = json.loads(run.output)
        return Run(seconds, json.dumps(answer), run.peak_bytes)

    def run_curate(self, verb: str, path: Path, *arguments: str | Path) -> Run:
        return self.run([self.curate, verb, path, *arguments, "--review", self.scratch / "review/rows.curate"])

    def reviewer(self, path: Path, *flags: str) -> Terminal:
        return Terminal([self.curate, path, "--review", self.scratch / "review/rows.curate", *flags], self.environment)

    def csvlens(self, path: Path) -> Terminal:
        # The status line starts with the path, and a long one would push the counts off the screen.
        os.chdir(path.parent)
        return Terminal([self.peers / "bin/csvlens", path.name], self.environment)

    def forget(self) -> None:
        """Leaves curate with no review and no cache."""
        for name in ("review", "cache"):
            shutil.rmtree(self.scratch / name, ignore_errors=True)
            (self.scratch / name).mkdir()

    def index(self, path: Path) -> None:
        """Leaves curate with the file's index and no review."""
        self.forget()
        self.agree("rows", "curate", int(self.run_curate("list", path, "--count").output))
