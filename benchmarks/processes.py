"""Time a whole process and take its peak memory (Linux and macOS)."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FLASHGRAM = str(Path(sys.executable).with_name("flashgram"))


class RunError(SystemExit):
    """Unless it is caught, it ends the benchmark with its message."""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command: str | Path, **options: Any) -> Cost:
    """The options are those of `subprocess.Popen`."""
    start = time.perf_counter()
    with subprocess.Popen(command, **{"stdout": subprocess.DEVNULL, **options}, stderr=subprocess.PIPE) as process:
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RunError(f"{command} failed:\n{messages.decode()}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)
