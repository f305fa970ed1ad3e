"""What the embedded default costs while nobody uses it. PSS needs Linux."""

import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tests.support.demo import browse_the_demo
from tests.support.processes import Process, clean_environment
from tests.support.site import BIN, free_port

MOST_MEGABYTES, MOST_PERCENT = 250, 2
SETTLING_SECONDS = 8
"""Two sweeps, in which the jobs catch up with the demo."""


@dataclass(frozen=True)
class Idle:
    megabytes: float
    percent_of_a_core: float
    processes: int

    @property
    def is_on_target(self):
        return self.megabytes <= MOST_MEGABYTES and self.percent_of_a_core <= MOST_PERCENT

    def __str__(self):
        return (
            f"Idle: {self.megabytes:.0f} MB in {self.processes} processes (at most "
            f"{MOST_MEGABYTES}), {self.percent_of_a_core:.2f}% of a core (at most {MOST_PERCENT})"
        )


def measure_idle(seconds=30):
    """All processes of `turfbook serve --demo` together, after one page of each main kind."""
    with tempfile.TemporaryDirectory(prefix="turfbook-idle-") as folder:
        port, env = free_port(), clean_environment(TURFBOOK_DATA_DIR=folder)
        command = [BIN / "turfbook", "serve", "--demo", f"--port={port}"]
        with Process("serve", command, Path(folder), env) as serve:
            browse_the_demo(serve, f"http://127.0.0.1:{port}")
            time.sleep(SETTLING_SECONDS)
            family = serve.family()

            def cpu():
                return sum(times.user + times.system for times in (p.cpu_times() for p in family))

            before, began = cpu(), time.monotonic()
            time.sleep(seconds)
            share = (cpu() - before) / (time.monotonic() - began)
            memory = sum(process.memory_full_info().pss for process in family)
    return Idle(memory / 10**6, share * 100, len(family))


if __name__ == "__main__":
    print(measure_idle())
