"""Versioned JSON documents, and plain words for what is wrong with one."""

import json
import re
from typing import Any

import msgspec

from gmtracker import rulesets
from gmtracker.core.limits import Refused
from gmtracker.core.ruleset import Ruleset

_TYPES = {"int": "a whole number", "str": "text", "bool": "true or false", "array": "a list", "object": "an object"}
_TYPES |= {"float": "a fraction", "null": "null"}
_PLAINER = (
    (r"Object contains unknown field `(.*)`", r"unknown field “\1”"),
    (r"Object missing required field `(.*)`", r"the field “\1” is missing"),
    (r"Invalid enum value (.*)", r"impossible value \1"),
    (r"Expected `int` >= (.*)", r"impossible value: it must be \1 or more"),
    (r"Expected `int` <= (.*)", r"impossible value: the limit is \1"),
    (r"Expected `str` of length <= (.*)", r"too long: the limit is \1 characters"),
    (r"Expected `str` of length >= 1", r"it must not be empty"),
    (r"Expected `array` of length <= (.*)", r"too many: the limit is \1"),
    (r"Expected `(.*)`, got `(.*)`", r"wrong type: expected `\1`, found `\2`"),
)


class _Header(msgspec.Struct):
    format: Any = None
    version: Any = None
    ruleset: Any = None


def plain_words(error: msgspec.ValidationError) -> tuple[str, str]:
    """What is wrong, and the place."""
    problem, _, place = str(error).partition(" - at ")
    for pattern, plain in _PLAINER:
        if match := re.fullmatch(pattern, problem, re.DOTALL):
            problem = match.expand(plain)
            break
    if problem.startswith("wrong type"):
        problem = re.sub(r"`(.*?)`", lambda m: " or ".join(_TYPES.get(t, t) for t in m[1].split(" | ")), problem)
    return problem[:200], place.replace("`", "").replace("$.", "")


def parse(text: str, decoder: msgspec.json.Decoder[Any]) -> Any:
    try:
        return decoder.decode(text)
    except RecursionError:
        raise Refused("it is nested too deeply") from None
    except msgspec.ValidationError as error:
        if decoder is _HEADER:
            raise Refused("it is another program's JSON") from None
        problem, place = plain_words(error)
        raise Refused(f"{problem}, at {place or 'the top level'}") from None
    except msgspec.DecodeError as error:
        if "truncated" in str(error):
            raise Refused(f"it is cut short, at line {text.count(chr(10)) + 1}") from None
        offset = re.search(r"byte (\d+)", str(error))
        line = text.encode()[: int(offset[1])].count(b"\n") + 1 if offset else 1
        raise Refused(f"it is not valid JSON, at line {line}") from None


_HEADER = msgspec.json.Decoder(_Header)


def open_document(data: bytes, format_name: str, version: int) -> tuple[str, Ruleset]:
    """Its text and its ruleset, once it is known to be a document that this release reads."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data":
            raise Refused("it is cut short") from None
        raise Refused(f"it is not JSON in UTF-8, at byte {error.start}") from None
    if not text or text.isspace():
        raise Refused("it is empty")
    header = parse(text, _HEADER)
    if header.format != format_name:
        raise Refused(f"it is another program's JSON, or another kind of file: its “format” is not “{format_name}”")
    if type(header.version) is not int or header.version < 1:
        raise Refused("its “version” must be a whole number, 1 or more")
    if header.version > version:
        raise Refused(
            f"it is in version {header.version} of the format, from a newer GM Tracker; this one reads {version}"
        )
    if not isinstance(header.ruleset, str):
        raise Refused("its “ruleset” is missing, or is not text")
    return text, rulesets.find(header.ruleset)
