"""Time whole processes, for every benchmark here."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

LEADSTATS = (sys.executable, "-m", "leadstats")


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_gb: float  # the largest resident size, in 10^9 bytes
    output: str


def run(*command: object) -> Run:
    """Run a command to its end, and fail if it does."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, words)
        output.seek(0)
        unit = 1 if sys.platform == "darwin" else 1024
        return Run(seconds, usage.ru_maxrss * unit / 1e9, output.read())
