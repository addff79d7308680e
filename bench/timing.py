"""Times whole commands in turns, so that a noisy machine slows all of them alike."""
import contextlib
import ctypes
import os
import resource
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Command:
    words: list[str | Path]
    remove_first: Path | None = None
    cores: set[int] | None = None
    exit_codes: tuple[int, ...] = (0, 1)
    times: list[float] = field(default_factory=list)

    def start(self, folder: Path | None = None) -> subprocess.Popen[bytes]:
        # Not /dev/null for the results, as a searcher may see that and stop at its first hit.
        return subprocess.Popen(self.words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.DEVNULL, cwd=folder)

    def prepare(self) -> None:
        if self.remove_first and self.remove_first.is_dir():
            shutil.rmtree(self.remove_first)
        elif self.remove_first:
            self.remove_first.unlink(missing_ok=True)

    def run(self) -> float:
        self.prepare()
        all_cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, self.cores or all_cores)
        started = time.perf_counter()
        with self.start() as process:
            assert process.stdout
            while os.read(process.stdout.fileno(), 1 << 16):
                pass
        seconds = time.perf_counter() - started
        os.sched_setaffinity(0, all_cores)
        if process.returncode not in self.exit_codes:
            raise SystemExit(f"{' '.join(map(str, self.words))} exited with {process.returncode}")
        return seconds


def medians(rounds: int, *commands: Command) -> list[float]:
    for _ in range(rounds):
        for command in commands:
            command.times.append(command.run())
    return [statistics.median(command.times) for command in commands]


def family_peak(process_id: int) -> int:
    """The peak resident bytes of a process and of its live workers, added up."""
    try:
        folder = Path("/proc", str(process_id))
        own = int((folder / "status").read_text().partition("VmHWM:")[2].split()[0]) << 10
        # Until it has started as a worker, a child shares its parent's memory and reports that.
        children = [int(child) for listed in folder.glob("task/*/children")
                    for child in listed.read_text().split()
                    if Path("/proc", child, "comm").read_text() == "irscan-worker\n"]
    except (OSError, IndexError):
        return 0  # it has ended
    return own + sum(map(family_peak, children))


def peak_memory(command: Command) -> int:
    """An upper bound, as shared pages count once for each process. The command must print little."""
    command.prepare()
    peak = 0
    with command.start() as process:
        while process.poll() is None:
            peak = max(peak, family_peak(process.pid))
            time.sleep(0.005)
    return peak


@dataclass
class Usage:
    seconds: float  # of processor time, summed over the command and its workers
    memory: int  # the peak resident bytes of the largest of them
    exit_code: int  # negative after a signal


def usage(command: Command, folder: Path, most_seconds: int) -> Usage:
    """Runs a command in a folder, and ends any of its processes that computes for too long.

    The caller must have no other children, and be small: a child starts with its parent's peak.
    """
    # irscan does not wait for its workers. This makes them our children when it ends.
    set_child_subreaper = 36
    ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0)
    Path("/proc/self/clear_refs").write_text("5")  # lowers our peak to what we have now
    command.prepare()
    with command.start(folder) as process:
        with contextlib.suppress(ProcessLookupError):
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (most_seconds, most_seconds))
        assert process.stdout
        while os.read(process.stdout.fileno(), 1 << 16):
            pass
        total = Usage(0, 0, 0)
        with contextlib.suppress(ChildProcessError):
            while True:
                child, status, used = os.wait4(-1, 0)
                total.seconds += used.ru_utime + used.ru_stime
                total.memory = max(total.memory, used.ru_maxrss << 10)
                if child == process.pid:
                    total.exit_code = process.returncode = os.waitstatus_to_exitcode(status)
    return total
