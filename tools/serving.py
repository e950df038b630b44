"""Starts the app on loopback, for tests, benchmarks and screenshots."""

import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAUNCHER = (sys.executable, "-m", "knn_ui.launcher")


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_until_up(url: str, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        try:
            with urllib.request.urlopen(f"{url}/_stcore/health", timeout=5):
                return
        except OSError:
            time.sleep(0.03)
    raise RuntimeError(f"Nothing came up at {url}.")


@contextmanager
def serve(*flags: str, command: Sequence[str] = LAUNCHER, cwd: Path = ROOT, **environment: str) -> Iterator[Server]:
    port = free_port()
    listening = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("wb") as log:
        arguments = [*command, *listening, *flags]
        process = subprocess.Popen(arguments, cwd=cwd, env=os.environ | environment, stdout=log, stderr=log)
        server = Server(port, process.pid, Path(log.name))
        try:
            wait_until_up(server.url, process)
            yield server
        finally:
            process.kill()
            process.wait()
            sys.stderr.write("".join(server.log.read_text("utf-8").splitlines(keepends=True)[2:]))
