"""Stop within a second of Ctrl-C or SIGTERM, whatever is running.

Python runs a signal's handler only between bytecodes, so never during a kernel. A watcher thread
therefore ends the process if the main thread does not unwind in time. Nothing is lost by that:
files are written atomically, and the tracker marks the run as killed.
"""

import contextlib
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from typing import NoReturn

_GRACE_SECONDS = 0.6
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextlib.contextmanager
def prompt_exit(spared: int | None = None) -> Iterator[None]:
    """Child processes are ended too, except the one with the id `spared`."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise KeyboardInterrupt

    def watch() -> None:
        while (number := receiver.recv(1)) and number[0] not in _SIGNALS:
            pass
        if number:
            os.write(2, b"\nInterrupted.\n")
            time.sleep(_GRACE_SECONDS)
            _exit(number[0], spared)

    handlers = {number: signal.signal(number, interrupt) for number in _SIGNALS}
    wakeup = signal.set_wakeup_fd(sender.fileno())
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        # Also when a library has turned the interruption into an error of its own.
        if received:
            _exit(received[0], spared)
        signal.set_wakeup_fd(wakeup)
        sender.close()
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _exit(number: int, spared: int | None) -> NoReturn:
    import psutil

    for child in psutil.Process().children(recursive=True):
        if child.pid != spared:
            with contextlib.suppress(psutil.Error):
                child.terminate()
    with contextlib.suppress(OSError, RuntimeError):
        sys.stdout.flush()
    os._exit(128 + number)
