"""A summary as HTML or Markdown. In both, the GM's text stays text."""

import re
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from gmtracker.core.bundled import bundled
from gmtracker.reports import after_action
from gmtracker.reports.summary import Summary

_INLINE_MARKUP = re.compile(r"[\\`*_\[\]|~#$]")
_BLOCK_MARKUP = re.compile(r"^(\d*)([-+=.)])")


def escape_markdown(text: str) -> str:
    text = _INLINE_MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    text = re.sub(r"&(?=\S)", "&amp;", text).replace("<", "&lt;").replace(">", "&gt;")
    return _BLOCK_MARKUP.sub(r"\1\\\2", text)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(bundled("templates")),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["md"] = escape_markdown
    return environment


def as_html(summary: Summary) -> str:
    return _environment().get_template("summary.html").render(summary=summary, axis=after_action.axis)


def as_markdown(summary: Summary) -> str:
    return _environment().get_template("summary.md").render(summary=summary)
