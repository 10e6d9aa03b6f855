"""A program in a pseudo-terminal. The clock is read when a frame's last byte arrives, before the frame is parsed."""

import fcntl
import os
import re
import select
import signal
import struct
import termios
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

HEIGHT, WIDTH = 40, 120
PATIENCE = 20.0
# ratatui ends each frame by hiding or showing the cursor.
FRAMES = re.compile(rb".*\x1b\[\?25[lh]", re.DOTALL)
PIECE = re.compile(r"\x1b\[(\d+);(\d+)H|\x1b\[[^@-~]*[@-~]|\x1b\][^\x07]*\x07|([^\x1b]+)")
ANSWERS = {
    b"\x1b]10;?": b"\x1b]10;rgb:ffff/ffff/ffff\x07",
    b"\x1b]11;?": b"\x1b]11;rgb:0000/0000/0000\x07",
    b"\x1b[c": b"\x1b[?62c",
}


class Terminal:
    def __init__(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        self.name = Path(command[0]).name
        self.lines = [" " * WIDTH] * HEIGHT
        self.row = self.column = 0
        self.unparsed = b""
        self.takes_keys = False
        self.device, inner = os.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("HHHH", HEIGHT, WIDTH, 0, 0))
        streams = [(os.POSIX_SPAWN_OPEN, stream, os.ttyname(inner), os.O_RDWR, 0) for stream in range(3)]
        environment = {**environment, "TERM": "xterm-256color"}
        # Unlike a fork, this does not copy the benchmark's memory while the clock runs.
        self.started = self.drawn = time.perf_counter()
        self.pid = os.posix_spawn(command[0], tuple(command), environment, file_actions=streams, setsid=True)
        os.close(inner)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.device)

    def send(self, keys: str) -> float:
        sent = time.perf_counter()
        os.write(self.device, keys.encode())
        return sent

    def wait(self, pattern: str, nudge: float | None = None, key: str = "z") -> re.Match[str]:
        """Until the screen matches; `drawn` is then that frame's time. `key` ends a silence of `nudge` seconds."""
        wanted, deadline = re.compile(pattern), time.perf_counter() + PATIENCE
        while not (found := wanted.search(self.screen())):
            if time.perf_counter() > deadline:
                raise SystemExit(f"{self.name} never showed {pattern}:\n{self.screen()}")
            if not self.read_frames(nudge or 1.0) and nudge and self.takes_keys:
                self.send(key)
        return found

    def time(self, keys: str, pattern: str) -> float:
        sent = self.send(keys)
        self.wait(pattern)
        return self.drawn - sent

    def rest(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self.read_frames(left)

    def screen(self) -> str:
        return "\n".join(self.lines)

    def read_frames(self, timeout: float) -> bool:
        while select.select([self.device], [], [], timeout)[0]:
            try:
                self.unparsed += os.read(self.device, 1 << 16)
            except OSError:
                raise SystemExit(f"{self.name} ended early: {self.unparsed.decode(errors='replace')}") from None
            arrived = time.perf_counter()
            self.takes_keys = self.takes_keys or b"\x1b[?1049h" in self.unparsed
            for question, answer in ANSWERS.items():
                if question in self.unparsed:
                    self.unparsed = self.unparsed.replace(question, b"")
                    os.write(self.device, answer)
            if frames := FRAMES.match(self.unparsed):
                self.drawn, self.unparsed = arrived, self.unparsed[frames.end() :]
                self.paint(frames[0].decode())
                return True
        return False

    def paint(self, frames: str) -> None:
        for row, column, text in PIECE.findall(frames):
            if row:
                self.row, self.column = int(row) - 1, int(column) - 1
            elif text:
                line = self.lines[self.row]
                self.lines[self.row] = line[: self.column] + text + line[self.column + len(text) :]
                self.column += len(text)

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024

    def cpu_share(self, seconds: float) -> float:
        """Of one core, while no key is pressed for so long."""
        before = self.cpu_seconds()
        self.rest(seconds)
        return (self.cpu_seconds() - before) / seconds

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
