"""What storage did or found by itself, and the GM must hear of: the window shows a banner, a command prints it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

listeners: list[Callable[[str], None]] = []


def report(message: str) -> None:
    for listener in list(listeners):
        listener(message)


@contextmanager
def collected() -> Iterator[list[str]]:
    """Gathers what is reported meanwhile, each message once."""
    messages: list[str] = []

    def collect(message: str) -> None:
        if message not in messages:
            messages.append(message)

    listeners.append(collect)
    try:
        yield messages
    finally:
        listeners.remove(collect)
