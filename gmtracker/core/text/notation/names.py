"""Telling whether two spellings name the same thing."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from gmtracker.core.model.fields import Field


def key(text: str) -> str:
    """A name with its case, spaces and punctuation set aside."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=1024)
def item_key(name: str) -> str:
    """What two spellings of an item's name share. A sign counts: `sword +1` is not `sword −1`."""
    return key(re.sub(r"[-−–](?=[0-9])", "minus", name)) or name


def names_of(field: Field) -> set[str]:
    return {key(name) for name in (field.name, field.label, *field.aliases)}


def known_as(name: str, known: Sequence[Any]) -> Any:
    wanted = item_key(name)
    alike = [item for item in known if item_key(item.name) == wanted]
    exact = [item for item in alike if item.name == name]
    return next(iter(exact or alike), None)
