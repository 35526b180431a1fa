"""Sheet values as people write them: `12.0`, `Yes`, `rifle (1d10+3, ranged, range 100)`."""

from gmtracker.core.text.notation.details import read_details, write_details, write_extras
from gmtracker.core.text.notation.items import build, read_item, split_items, write_item
from gmtracker.core.text.notation.names import item_key, key, known_as, names_of
from gmtracker.core.text.notation.punctuation import item_parts, quote, split
from gmtracker.core.text.notation.values import is_readable, mentions_choice, read_list, read_value, write_value

__all__ = [
    "build",
    "is_readable",
    "item_key",
    "item_parts",
    "key",
    "known_as",
    "mentions_choice",
    "names_of",
    "quote",
    "read_details",
    "read_item",
    "read_list",
    "read_value",
    "split",
    "split_items",
    "write_details",
    "write_extras",
    "write_item",
    "write_value",
]
