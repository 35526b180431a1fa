"""Labels that stand together, with their values after them in the same order: across the page or down it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gmtracker.core.text.block_draft import DICE, Bonus, Span
from gmtracker.core.text.block_format import Label
from gmtracker.importing.stat_blocks.hits import Hit, Row

_HIGHEST_BONUS = 30
_LONG_ROW = 6
_FIGURES_ABOVE = re.compile(r"(?m)^[\d(-][\d\s()*†-]{1,120}\Z")
_IN_A_CELL = (
    r"(?:"
    r"[(\[^] ?(?P<bonus>\d{1,2}) ?[)\]^]"  # (8), or a raised 8
    rf"|(?P<value>(?! ){DICE}|\d{{1,40}}(?![\d/]|[.,]\d|[a-z]{{1,2}}\b(?<!st|nd|rd|th))|-{{1,3}}|n/a)"
    r"(?:st|nd|rd|th)?%?[*†‡]{0,3})"  # with any footnote mark
)
_CELL = re.compile(rf"(?P<gap>\s{{0,3}}){_IN_A_CELL}", re.IGNORECASE)
# After labels that are parted by slashes: "Att/Def: 13/5".
_SLASHED_CELL = re.compile(r"(?P<gap> ?/ ?|:?\s{0,3})" + _IN_A_CELL.replace(r"[\d/]", r"\d"), re.IGNORECASE)


class _Cell(NamedTuple):
    text: str
    span: Span
    line: int
    box: int  # tabs and line breaks part one box from the next
    is_bonus: bool


def _cells(text: str, position: int, most: int, cell: re.Pattern[str] = _CELL) -> list[_Cell]:
    cells: list[_Cell] = []
    line = box = 0
    while len(cells) < most and (match := cell.match(text, position)):
        line += match["gap"].count("\n")
        box += bool(match["gap"].strip(" "))
        value = match["bonus"] or match["value"]
        span = Span(match.end("gap"), match.end())
        cells.append(_Cell("-" if value[0] in "-nN" else value, span, line, box, bool(match["bonus"])))
        position = match.end()
    return cells


def _as_bonuses(cells: list[_Cell], extra: Sequence[_Cell]) -> list[_Cell]:
    """The `extra` cells are no scores. A small one is a bonus, and any other is a page number."""
    return [
        cell._replace(is_bonus=True) if cell in extra else cell
        for cell in cells
        if cell not in extra or (cell.text.isdecimal() and int(cell.text) <= _HIGHEST_BONUS)
    ]


def _in_pairs(values: list[_Cell], wanted: int) -> list[_Cell]:
    """Scores of two digits whose spaces were lost or misplaced: 342936, or 3 4 29 3 6."""
    pairs = re.findall(r"\d\d|-|.", "".join(cell.text for cell in values))
    if len(pairs) != wanted or not all(re.fullmatch(r"\d\d|-", pair) for pair in pairs):
        return []
    span = Span(values[0].span.start, values[-1].span.end)
    return [values[0]._replace(text=pair, span=span) for pair in pairs]


def _fitted(cells: list[_Cell], wanted: int) -> tuple[list[_Cell], str]:
    """With exactly one value for each label, and what is doubtful about that. Empty if there is no telling."""
    values = [cell for cell in cells if not cell.is_bonus]
    on_line = Counter(cell.line for cell in values)
    if full_lines := [line for line, count in on_line.items() if count == wanted]:
        kept = [cell for cell in cells if cell.line <= full_lines[0] or cell.is_bonus]
        doubt = "more rows follow, of which only the first was read" if len(full_lines) > 1 else ""
        if any(len(cell.text) > 3 and cell.text.isdecimal() for cell in values):
            doubt = "its numbers have run together"
        return _as_bonuses(kept, [cell for cell in values if cell.line < full_lines[0]]), doubt
    if len(values) == wanted:
        is_uneven = len(set(on_line.values())) > 1 or any(len(cell.text) > 2 for cell in values)
        return cells, "its numbers are spread unevenly over the lines" if is_uneven else ""
    for line in on_line:
        if pairs := _in_pairs([cell for cell in values if cell.line == line], wanted):
            above = [cell for cell in cells if cell.line < line]
            return _as_bonuses(above, above) + pairs, "its numbers had run together or apart"
    odd = [cell for cell in values if re.fullmatch(r"[1-9]|\d{3}", cell.text)]
    leading = values[: max(0, len(values) - wanted)]
    if not odd[len(leading) :] and 0 < len(leading) < 3 and all(re.fullmatch(r"1?\d", cell.text) for cell in leading):
        odd = leading  # bonuses with no brackets
    if len(values) - len(odd) == wanted:
        return _as_bonuses(cells, odd), "it has more numbers than labels"
    return [], ""


def _with_dashes_paired(cells: list[_Cell]) -> list[_Cell]:
    """Some books print "- -" for no score."""
    kept: list[_Cell] = []
    is_second = False
    for cell in cells:
        if not (is_second and cell.text == "-"):
            kept.append(cell)
        is_second = cell.text == "-" and not is_second
    return kept


def _bonuses(cells: list[_Cell], keys: list[str]) -> tuple[Bonus, ...]:
    values = [cell for cell in cells if not cell.is_bonus]
    bonuses = []
    passed = 0
    for cell in cells:
        if not cell.is_bonus:
            passed += 1
            continue
        in_box = [key for key, value in zip(keys, values, strict=True) if value.box == cell.box]
        touching = [key for key, value in zip(keys, values, strict=True) if value.span.end == cell.span.start]
        if touching and not any(value.span.start == cell.span.end for value in values):
            in_box = touching  # 62(12)
        # The books print a bonus over its score, which puts it first when it is copied.
        neighbours = [keys[passed], keys[passed - 1]] if 0 < passed < len(keys) else keys
        bonuses.append(Bonus(int(cell.text), tuple(in_box if len(in_box) == 1 else neighbours)))
    return tuple(bonuses)


def read_row(text: str, heads: Sequence[tuple[Label, Span]]) -> list[Hit]:
    """A hit for each label. They have no numbers if the values cannot be matched to them."""
    end = heads[-1][1].end
    if text.startswith(")", end):
        end += 1
    start = heads[0][1].start
    is_slashed = "/" in text[heads[0][1].end : heads[1][1].start]
    found = _cells(text, end, 3 * len(heads), _SLASHED_CELL if is_slashed else _CELL)
    # A PDF may give the figures first, since they are drawn before the labels.
    above = _FIGURES_ABOVE.search(text, max(0, start - 120), start) if len(heads) >= _LONG_ROW else None
    if above and not any(len(cell.text) > 3 for cell in found) and 2 * len(found) < len(heads):
        found = _cells(text, above.start(), most=3 * len(heads))
    cells, doubt = _fitted(found, len(heads))
    if not cells:
        cells, doubt = _fitted(_with_dashes_paired(found), len(heads))
    if not cells:
        return [Hit(label, span, Span(span.end, span.end), in_row=True) for label, span in heads]
    values = [cell for cell in cells if not cell.is_bonus]
    hits = [
        Hit(label, span, cell.span, cell.text, in_row=True) for (label, span), cell in zip(heads, values, strict=True)
    ]
    span = Span(min(start, cells[0].span.start), max(end, *(cell.span.end for cell in cells)))
    hits[0].row = Row(span, _bonuses(cells, [label.key for label, _ in heads]), doubt)

    return hits
