"""Names and numbers as they are printed."""

from unicodedata import bidirectional

_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}


def isolated(text: str) -> str:
    """Keeps a right-to-left name from turning round the numbers beside it. Other text is left bare, to be searched."""
    if text.isascii() or _RIGHT_TO_LEFT.isdisjoint(map(bidirectional, text)):
        return text
    # Rich text takes a paragraph's direction from its first letter, even an isolated one, so the mark comes first.
    return f"\N{LEFT-TO-RIGHT MARK}\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def minus(number: object) -> str:
    return str(number).replace("-", "−")


def signed(number: int) -> str:
    return minus(f"{number:+}")
