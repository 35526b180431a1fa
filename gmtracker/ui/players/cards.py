"""How one combatant is drawn on the players' screen."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gmtracker.reports.players.secrets import PlayerRow
from gmtracker.ui.players.lettering import part, width_of, write, write_wrapped
from gmtracker.ui.widgets.basic import CENTRE, RIGHT, draw_pill
from gmtracker.ui.widgets.theme import SIDE_TONES

_HEALTH_TONES = {"hurt": "warn", "badly hurt": "bad"}


def conditions_of(row: PlayerRow) -> str:
    return ", ".join(chip.text for chip in row.chips)


def _health_bar(painter: QPainter, rect: QRectF, row: PlayerRow) -> None:
    draw_pill(painter, rect, "track")
    if row.bar and row.bar.gauge and row.bar.gauge.filled:
        draw_pill(painter, part(rect, right=min(1, row.bar.gauge.filled)), f"{row.bar.gauge.tone}_bar")


def _health_figure(painter: QPainter, rect: QRectF, row: PlayerRow, size: float) -> float:
    """At the right of the rectangle. Returns its width."""
    if not row.bar:
        return 0
    suffix = write(painter, rect.translated(0, size * 0.14), f" {row.bar.suffix}", size * 0.55, "faint", align=RIGHT)
    tone = row.bar.gauge.tone if row.bar.gauge else "plain"
    return suffix + write(painter, rect.adjusted(0, 0, -suffix, 0), row.bar.text, size, tone, True, RIGHT)


def _scores(painter: QPainter, rect: QRectF, row: PlayerRow, size: float) -> None:
    """Each figure above its title, in a share of the width that suits the title."""
    weights = [max(7, len(title) + 2) for title, _ in row.scores]
    for place, (title, figure) in enumerate(row.scores):
        cell = part(rect, sum(weights[:place]) / sum(weights), sum(weights[: place + 1]) / sum(weights))
        write(painter, part(cell, bottom=0.64), figure, size, "plain", True, CENTRE)
        write(painter, part(cell, top=0.64), title, size * 0.48, "faint", align=CENTRE)


def _name_and_conditions(painter: QPainter, rect: QRectF, row: PlayerRow, unit: float) -> None:
    conditions = conditions_of(row)
    tone = "faint" if all(chip.counter and chip.tone == "faint" for chip in row.chips) else "warn"
    if not conditions:
        write(painter, rect, row.name, unit * 0.3, "plain", True)
    elif width_of(painter, conditions, unit * 0.112) < rect.width():
        write(painter, part(rect, bottom=0.58), row.name, unit * 0.23, "plain", True)
        write(painter, part(rect, top=0.58), conditions, unit * 0.16, tone)
    else:
        write(painter, part(rect, bottom=0.42), row.name, unit * 0.18, "plain", True)
        write_wrapped(painter, part(rect, top=0.42, bottom=1.05), conditions, unit * 0.105, tone)


def paint_member(painter: QPainter, rect: QRectF, row: PlayerRow) -> None:
    """A card: name and conditions, health, and the other numbers."""
    unit = min(rect.height(), rect.width() / 3.7)
    edge = unit * 0.035 if row.has_turn else 0
    draw_pill(painter, rect, "info" if row.has_turn else "card", unit * 0.08)
    draw_pill(painter, rect.adjusted(edge, edge, -edge, -edge), "turn" if row.has_turn else "card", unit * 0.06)
    body = rect.adjusted(unit * 0.12, unit * 0.04, -unit * 0.12, -unit * 0.06)
    top = part(body, bottom=0.46)
    top.setRight(top.right() - _health_figure(painter, part(top, left=0.5), row, unit * 0.42) - unit * 0.1)
    _name_and_conditions(painter, top, row, unit)

    _health_bar(painter, part(body, top=0.48, bottom=0.53), row)
    _scores(painter, part(body, top=0.55), row, min(unit * 0.29, body.width() / 14))


def paint_fallen_member(painter: QPainter, rect: QRectF, row: PlayerRow) -> None:
    """One line, which keeps their health: it may be what decides whether they live."""
    size = min(rect.height() * 0.62, rect.width() / 16)
    draw_pill(painter, rect, "bad_tint" if row.down else "faint_tint", size * 0.35)
    line = rect.adjusted(size * 0.5, 0, -size * 0.5, 0)
    line.setRight(line.right() - _health_figure(painter, line, row, size * 1.15) - size * 0.5)
    line.setLeft(line.left() + write(painter, part(line, right=0.55), row.name, size, "plain", True) + size * 0.5)
    write(painter, line, conditions_of(row), size * 0.85, "bad" if row.down else "faint")


def paint_in_order(painter: QPainter, rect: QRectF, row: PlayerRow) -> None:
    """A place in the order of turns. The party's own numbers are on their cards."""
    unit = min(rect.height(), rect.width() / 5)
    draw_pill(painter, rect, "info" if row.has_turn else "card", unit * 0.15)
    mark = QRectF(rect.x() + unit * 0.14, rect.center().y() - unit * 0.32, unit * 0.11, unit * 0.64)
    draw_pill(painter, mark, "on_accent" if row.has_turn else SIDE_TONES[row.side], unit * 0.04)
    body = rect.adjusted(unit * 0.42, 0, -unit * 0.2, 0)

    def ink(tone: str) -> str:
        return "on_accent" if row.has_turn else tone

    if row.side == "party":
        write(painter, body, row.name, unit * 0.54, ink("info"), True)
        return
    line, size = (part(body, bottom=0.58), unit * 0.46) if row.chips else (body, unit * 0.54)
    health_tone = ink(_HEALTH_TONES.get(row.health, "faint"))
    is_tight = width_of(painter, f"{row.name} {row.health}", size * 0.8, bold=True) > line.width()
    words = "" if is_tight and row.health == "unhurt" else row.health
    health = write(painter, part(line, left=0.58), words, size * 0.85, health_tone, align=RIGHT)
    write(painter, line.adjusted(0, 0, -health - unit * 0.2, 0), row.name, size, ink("plain"), True)
    write(painter, part(body, top=0.54, bottom=0.96), conditions_of(row), unit * 0.36, ink("warn"))
