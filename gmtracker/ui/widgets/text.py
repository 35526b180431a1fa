"""Keeps the GM's text as text wherever Qt would read markup into it."""

from html import escape

from gmtracker.core.model.values.explained import Explained
from gmtracker.core.model.values.formatting import minus, signed
from gmtracker.ui.widgets.theme import theme


def for_menu(text: str) -> str:
    """For menus and buttons, where & marks a mnemonic and a tab a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def html(text: str, tone: str = "", bold: bool = False, small: bool = False) -> str:
    style = "white-space: pre-wrap;"
    if tone:
        style += f"color: {theme.hex[tone]};"
    if bold:
        style += "font-weight: bold;"

    if small:
        style += f"font-size: {theme.font['small'].pointSizeF():.1f}pt;"
    return f'<span style="{style}">{escape(text)}</span>'


def tooltip(*lines: str) -> str:
    return "".join(f"<p>{html(line)}</p>" for line in lines if line)


def explained_rows(explained: Explained) -> str:
    """Table rows: the number, and then each of its terms unless it comes straight from the sheet."""
    rows = [f'<tr><td><b>{escape(explained.label)}</b></td><td align="right"><b>{minus(explained.value)}</b></td></tr>']
    if len(explained.terms) > 1 or explained.terms[0][0] != "On the sheet":
        faint = theme.hex["faint"]
        rows += [
            f'<tr style="color: {faint}"><td style="padding-left: 12px">{escape(label)}</td>'
            f'<td align="right">{signed(amount) if index else minus(amount)}</td></tr>'
            for index, (label, amount) in enumerate(explained.terms)
        ]
    return "".join(rows)
