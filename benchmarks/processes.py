"""Time a whole process and take its peak memory (Linux and macOS)."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

FLASHGRAM = str(Path(sys.executable).with_name("flashgram"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command: str | Path) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{messages.decode()}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)
