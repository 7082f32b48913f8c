"""Ctrl-C, `kill` and a closed terminal all stop a command in one way: by a KeyboardInterrupt."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def exit_status(stop: KeyboardInterrupt) -> int:
    """What a shell expects of a command that was stopped: 128 and the signal's number."""
    return 128 + (stop.args[0] if stop.args else signal.SIGINT)


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Let a block tidy up after any of SIGNALS, and then exit with one word and no traceback."""

    def stop(number: int, frame: object) -> None:
        for each in SIGNALS:  # a closing terminal signals twice, and so do people
            signal.signal(each, signal.SIG_IGN)
        if signal.Signals(number).name == "SIGHUP":  # writing to a terminal that is gone would raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        raise KeyboardInterrupt(number)

    before = {number: signal.getsignal(number) for number in SIGNALS}
    for number in (number for number in SIGNALS if before[number] != signal.SIG_IGN):  # as under nohup
        signal.signal(number, stop)
    try:
        yield
    except KeyboardInterrupt as interrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(exit_status(interrupt))
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
