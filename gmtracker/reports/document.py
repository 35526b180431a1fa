"""What every kind of printout is, whatever it is then turned into."""

from typing import Any, NamedTuple


class Leaf(NamedTuple):
    """A part of a document that begins on a new page."""

    template: str  # in resources/templates/, as both .html and .md
    content: Any  # what that template calls `page`
    one_page: bool = False  # set in smaller type, if that makes it fit


class Document(NamedTuple):
    title: str
    leaves: tuple[Leaf, ...]


def combined(title: str, *documents: Document) -> Document:
    return Document(title, tuple(leaf for document in documents for leaf in document.leaves))
