"""The C library's allocator, set up for training."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_MAX, _ARENA_MAX = -1, -4, -8  # mallopt's parameters


def keep_freed_memory() -> None:
    """A step frees what the next one needs again. glibc would hand it back to the system each
    time, and the page faults take a tenth of the step. The setting lasts as long as the process."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_MAX, 0)
        mallopt(_ARENA_MAX, 1)  # a thread's own arena is handed back whatever the settings
        mallopt(_TRIM_THRESHOLD, 2**31 - 1)
