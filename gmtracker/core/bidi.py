"""Keeps a right-to-left name from turning round the numbers and arrows beside it."""

from unicodedata import bidirectional

_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}


def isolated(text: str) -> str:
    """Between Unicode's isolate marks. Other text is left bare, so that it can be searched for as it was typed."""
    if text.isascii() or _RIGHT_TO_LEFT.isdisjoint(map(bidirectional, text)):
        return text
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
