"""What this process may use of the machine."""

import contextlib
import ctypes
import gc
import os
from pathlib import Path

from hyphexp.errors import UserError

# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8


def tune_process() -> None:
    """Settings for our own processes, made before the heavy imports. Never for an API user's."""
    # Imports and word lists make millions of objects and no cycles, so collecting often is waste.
    gc.set_threshold(1_000_000)
    # Our matrices are small: more BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # glibc hands each large array back to the system, and pays for its pages again with the next.
    # One heap that keeps them saves a sixth of the time on a list of millions of words.
    if "CS_GNU_LIBC_VERSION" in getattr(os, "confstr_names", ()):
        for option, value in {_M_MMAP_MAX: 0, _M_TRIM_THRESHOLD: -1, _M_ARENA_MAX: 1}.items():
            ctypes.CDLL(None).mallopt(option, value)


def thread_count(wanted: int | None) -> int:
    """By default the cores that we may run on, which under Slurm are fewer than the machine's."""
    if wanted is not None:
        if not 1 <= wanted <= 1024:
            raise UserError(f"threads must be from 1 to 1,024, not {wanted}.")
        return wanted
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def available_memory() -> int:
    """Free bytes, within any limit of a container or of `ulimit -v`."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    limits = [psutil.virtual_memory().available]
    with contextlib.suppress(OSError, ValueError):  # There is no such file, or it says "max".
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()) - used.rss)
    if hasattr(psutil, "RLIMIT_AS") and (ceiling := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        limits.append(ceiling - used.vms)
    return int(min(limits))


def require_memory(needed: int, job: str) -> None:
    if needed > (available := available_memory()):
        raise UserError(
            f"{job} needs about {needed / 1e9:.1f} GB of memory, and "
            f"{max(available, 0) / 1e9:.1f} GB are free. Use fewer words, or shorter patterns."
        )
