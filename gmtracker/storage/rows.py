"""Decoding the database's rows, so that one that cannot be read is named and costs none of the others."""

from collections.abc import Iterable
from typing import Any

import msgspec

from gmtracker.core.engine.step import AnyRules
from gmtracker.core.model.values.limits import MAX_NAME, Refused
from gmtracker.storage import news
from gmtracker.storage.formats import codec
from gmtracker.storage.formats.migrations import Kind
from gmtracker.storage.formats.refusals import TooNew

COLUMNS = "version, CAST(coalesce(json, '') AS BLOB)"  # to select, after a row's key
Row = tuple[str, int, bytes]
_MOST_NAMED = 3


class _Named(msgspec.Struct):
    name: str


def _name_of(key: str, data: bytes) -> str:
    try:
        return msgspec.json.decode(data, type=_Named).name[:MAX_NAME]
    except (ValueError, msgspec.DecodeError, RecursionError):
        return key


def decode(rows: Iterable[Row], kind: Kind, row_type: Any, rules: AnyRules, holder: str) -> list[Any]:
    """Those that can be read. The rest stay where they are, and are reported as left out of `holder`."""
    decoder = msgspec.json.Decoder(row_type)
    decoded, faults = [], []
    for key, version, data in rows:
        try:
            decoded.append(codec.decode(data, version, kind, decoder, rules))
        except Refused as refusal:
            faults.append(f"“{_name_of(key, data)}” ({refusal})")
    if faults:
        listed = "; ".join(faults[:_MOST_NAMED])
        if len(faults) > _MOST_NAMED:
            listed += f"; and {len(faults) - _MOST_NAMED} more"
        news.report(f"Cannot be read, and is left out of {holder}: {listed}.")
    return decoded


def refuse_newer(rows: Iterable[Row]) -> None:
    """Called with the rows that are about to be written over."""
    for key, version, data in rows:
        if isinstance(version, int) and version > codec.VERSION:
            raise TooNew(f"“{_name_of(key, data)}” was stored by a newer GM Tracker, and this one cannot change it.")
