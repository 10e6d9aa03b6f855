"""Times curate on seeded data, through the command line and the reviewer, and prints a Markdown table.

    python3 benches/timings.py target/release/curate [ROWS]

Needs a Unix terminal, and about 2 KB of temporary space a row.
"""

import csv
import fcntl
import json
import os
import pty
import random
import select
import signal
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

REGEX = r"solution:/(?i)the\s+function/"
# Each is run once, in this order, so the first builds the index that the others use.
COMMANDS = [
    ("`list --count`, first open", ["list", "--count"]),
    ("`list --count`, indexed", ["list", "--count"]),
    ("count a regex in one column", ["list", "--count", "--where", REGEX]),
    ("export those items as JSON Lines", ["export", "--format", "jsonl", "--where", f"is:any {REGEX}"]),
    ("accept every item", ["accept", "--where", "is:any"]),
    ("undo that", ["undo"]),
    ("export every item unchanged", ["export", "--where", "is:any"]),
    ("`stats`", ["stats"]),
    ("count near-duplicates", ["list", "--count", "--where", "check:near-duplicate"]),
]


def sentences(chance: random.Random, count: int) -> list[str]:
    words = ["".join(chance.choices("etaoinshrdlucmfwyp", k=chance.randint(2, 9))) for _ in range(5000)]
    words += ["the"] * 300 + ["function", '"said"', "café"] * 10
    return [" ".join(chance.choices(words, k=20)) + chance.choice([". ", ". ", ".\n"]) for _ in range(count)]


def write_pairs(folder: Path, rows: int) -> list[Path]:
    """Rows of about 1 KB with line breaks and quotes in them, of which 5% nearly repeat the one before."""
    chance = random.Random(1)
    pool = sentences(chance, 200_000)
    paths = [folder / "pairs.csv", folder / "pairs.jsonl"]
    with paths[0].open("w", newline="", encoding="utf-8") as table, paths[1].open("w") as lines:
        writer = csv.writer(table)
        writer.writerow(["id", "instruction", "solution"])
        instruction = solution = ""
        for number in range(rows):
            if number % 20 == 19:
                solution += " Also."
            else:
                instruction, solution = chance.choice(pool), "".join(chance.choices(pool, k=7))
            writer.writerow([number, instruction, solution])
            lines.write(json.dumps({"id": number, "instruction": instruction, "solution": solution}) + "\n")
    return paths


def write_long_text(folder: Path) -> Path:
    """50,000 words with 2,000 spans."""
    text, spans = "", []
    for number, sentence in enumerate(sentences(random.Random(2), 2500)):
        if number % 5:
            spans.append({"start": len(text), "end": len(text) + sentence.index(" "), "label": "A"})
        text += sentence
    path = folder / "long.jsonl"
    path.write_text(json.dumps({"text": text, "spans": spans}))
    return path


def time_command(curate: str, path: Path, arguments: list[str]) -> str:
    start = time.perf_counter()
    command = [curate, arguments[0], str(path), *arguments[1:]]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return f"{time.perf_counter() - start:.2f} s"


class Reviewer:
    """The reviewer in a pseudo-terminal of 120 by 40."""

    def __init__(self, curate: str, path: Path) -> None:
        start = time.perf_counter()
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
            os.execve(curate, [curate, str(path)], {**os.environ, "TERM": "xterm-256color"})
        drawn = b""
        while b"pending" not in drawn:
            drawn += os.read(self.terminal, 1 << 16)
        self.first_screen = f"{(time.perf_counter() - start) * 1000:.0f} ms"
        self.last_output(quiet=1.0)

    def last_output(self, quiet: float) -> float:
        last = time.perf_counter()
        while select.select([self.terminal], [], [], quiet)[0]:
            os.read(self.terminal, 1 << 16)
            last = time.perf_counter()
        return last

    def time_keys(self, keys: str) -> str:
        """From each key to the last byte of its frame: the median and the worst."""
        times = []
        for key in keys:
            start = time.perf_counter()
            os.write(self.terminal, key.encode())
            select.select([self.terminal], [], [], 5.0)
            times.append((self.last_output(quiet=0.05) - start) * 1000)
        return f"{statistics.median(times):.0f} ms, at worst {max(times):.0f}"

    def close(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)


def time_pairs(curate: str, path: Path, cache: Path) -> list[tuple[str, str]]:
    os.environ["XDG_CACHE_HOME"] = str(cache / "reviewer")
    reviewer = Reviewer(curate, path)
    results = [("first screen, first open", reviewer.first_screen), ("accept an item", reviewer.time_keys("a" * 50))]
    reviewer.close()
    Path(f"{path}.curate").unlink()
    os.environ["XDG_CACHE_HOME"] = str(cache / "commands")
    return results + [(name, time_command(curate, path, arguments)) for name, arguments in COMMANDS]


def main() -> None:
    curate, rows = str(Path(sys.argv[1]).resolve()), int(sys.argv[2]) if len(sys.argv) > 2 else 1_000_000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = write_pairs(folder, rows)
        os.sync()
        print("| Work | " + " | ".join(f"{path.suffix[1:].upper()}, {path.stat().st_size >> 20:,} MiB" for path in paths) + " |")
        print("|---|---|---|")
        for (work, first), (_, second) in zip(*[time_pairs(curate, path, folder) for path in paths]):
            print(f"| {work} | {first} | {second} |")
        reviewer = Reviewer(curate, write_long_text(folder))
        print("\n| In a text of 50,000 words and 2,000 spans | Key to frame |\n|---|---|")
        print(f"| scroll a page | {reviewer.time_keys(chr(4) * 30)} |")
        print(f"| each key of marking a span by hints | {reviewer.time_keys(''.join(f'1b{letter}b' for letter in 'abcdefghij'))} |")
        reviewer.close()


if __name__ == "__main__":
    main()
