"""Shares the players' screen between the party's cards, the order of turns, the fallen and the last news."""

from collections.abc import Iterator, Sequence
from math import ceil

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gmtracker.core.model.values.formatting import isolated
from gmtracker.reports.players.secrets import PlayerRow
from gmtracker.reports.players.view import PlayersView
from gmtracker.ui.players import cards
from gmtracker.ui.players.lettering import part, write, write_wrapped
from gmtracker.ui.widgets.basic import RIGHT, draw_pill
from gmtracker.ui.widgets.theme import theme

_MOST_IN_ORDER = 42
_MOST_CARDS = 18
_CARD_SHAPE, _PLACE_SHAPE = 3.2, 6.5  # how many times wider than tall each is at its best
_MOST_NAMED = 4


def _is_out(row: PlayerRow) -> bool:
    return (row.down or row.away) and not row.has_turn


def _page(rows: Sequence[PlayerRow], size: int) -> Sequence[PlayerRow]:
    """A horde is shown a page at a time, following the turn."""
    turn = next((place for place, row in enumerate(rows) if row.has_turn), 0)
    first = turn // size * size
    return rows[first : first + size]


def _cells(area: QRectF, count: int, shape: float, tallest: float, gap: float) -> Iterator[QRectF]:
    """Down and then across, in as many columns as make them largest."""

    def size_with(columns: int) -> float:
        return min(area.height() / ceil(count / columns), area.width() / columns / shape, tallest)

    if count:
        columns = max(range(1, 5), key=size_with)
        lines = ceil(count / columns)
        wide, tall = (area.width() + gap) / columns, min(tallest, (area.height() + gap) / lines)
        for place in range(count):
            yield QRectF(area.x() + place // lines * wide, area.y() + place % lines * tall, wide - gap, tall - gap)


def fallen_line(rows: Sequence[PlayerRow]) -> str:
    """Everyone but the party who is out of the fight, by what became of them."""
    by_fate: dict[str, list[str]] = {}
    for row in rows:
        if _is_out(row) and row.side != "party":
            by_fate.setdefault(row.chips[0].text if row.chips else "Down", []).append(isolated(row.name))
    parts = []
    for fate, names in by_fate.items():
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        parts.append(f"{fate}: {', '.join(names[:_MOST_NAMED])}{more}")
    return "  ·  ".join(parts)


def _paint_party(painter: QPainter, area: QRectF, party: Sequence[PlayerRow], screen_height: float) -> None:
    gap, line = screen_height * 0.009, screen_height * 0.06
    standing = _page([row for row in party if not _is_out(row)], _MOST_CARDS)
    fallen = [row for row in party if _is_out(row)]
    for_fallen = min(len(fallen) * line, area.height() * (0.3 if standing else 1))
    top = area.top()
    for_cards = area.adjusted(0, 0, 0, -for_fallen)
    for rect, row in zip(
        _cells(for_cards, len(standing), _CARD_SHAPE, screen_height * 0.37, gap), standing, strict=True
    ):
        cards.paint_member(painter, rect, row)
        top = max(top, rect.bottom() + gap)
    below = QRectF(area.x(), top, area.width(), for_fallen)
    for rect, row in zip(_cells(below, len(fallen), 10, line, gap), fallen, strict=True):
        cards.paint_fallen_member(painter, rect, row)


def _paint_order(painter: QPainter, area: QRectF, rows: Sequence[PlayerRow], screen_height: float) -> None:
    places = _cells(area, len(rows), _PLACE_SHAPE, screen_height * 0.115, screen_height * 0.006)
    for rect, row in zip(places, rows, strict=True):
        cards.paint_in_order(painter, rect, row)


def paint(painter: QPainter, screen: QRectF, view: PlayersView) -> None:
    height = screen.height()
    unit = min(height, screen.width() * 9 / 16)
    margin = unit * 0.022
    painter.fillRect(screen, theme.colour["window"])
    inner = screen.adjusted(margin, 0, -margin, -margin)

    head = part(inner, bottom=0.11)
    head.setLeft(head.left() + write(painter, part(head, right=0.45), view.heading, unit * 0.062, "plain", True))
    write(painter, head.adjusted(2 * margin, 0, 0, 0), view.subheading, unit * 0.052, "info", True, RIGHT)

    # The news keeps its room while there is none, so that nothing jumps when it comes.
    news, body = part(inner, top=0.895), part(inner, top=0.11, bottom=0.88)
    if view.latest:
        draw_pill(painter, news, "plain_tint", margin * 0.6)
        write_wrapped(painter, news.adjusted(margin, 0, -margin, 0), view.latest, unit * 0.048, "plain")
    if fallen := fallen_line(view.rows):
        write(painter, part(body, top=0.94), fallen, unit * 0.036, "faint")
        body = part(body, bottom=0.93)

    # By name, so that a player's card stays where it is when the order changes.
    party = sorted((row for row in view.rows if row.side == "party"), key=lambda row: row.name.casefold())
    order = [] if view.in_camp else _page([row for row in view.rows if not _is_out(row)], _MOST_IN_ORDER)
    if not order:
        _paint_party(painter, body, party, height)
    elif not party:
        _paint_order(painter, body, order, height)
    else:
        split = 0.42 if len(order) > _MOST_IN_ORDER / 2 else 0.58
        _paint_party(painter, part(body, right=split).adjusted(0, 0, -margin, 0), party, height)
        _paint_order(painter, part(body, left=split), order, height)
