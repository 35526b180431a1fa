"""After the dice: what will happen if the GM applies it."""

from PySide6.QtCore import Qt

from gmtracker.core.engine.history import History
from gmtracker.core.model.entry import Entry
from gmtracker.core.text import narration
from gmtracker.core.text.narration import Paragraph
from gmtracker.ui.widgets.basic import STRETCH, Label, Tinted, column, row
from gmtracker.ui.widgets.text import html

_MAX_PARAGRAPHS = 80


class Outcome(Tinted):
    def __init__(self) -> None:
        self.words = Label()
        self.corner = column(STRETCH, spacing=0)  # for a button
        layout = row(self.words, self.corner, spacing=0.3, margin=0.6)
        layout.setStretch(0, 1)
        super().__init__(layout)
        self.words.setTextFormat(Qt.TextFormat.RichText)

    def preview(self, history: History, entry: Entry | None, with_details: bool) -> None:
        self.set_tone("plain")
        waiting = [] if with_details else [html("The result is shown here, before anything is applied.", "faint")]
        lines = self._lines(history, entry, with_details) if entry else waiting
        margins = [3 if place else 0 for place in range(len(lines))]
        self.words.setText(
            "".join(
                f'<div style="margin-top: {margin}px">{line}</div>' for margin, line in zip(margins, lines, strict=True)
            )
        )

        self.setVisible(bool(lines))

    def _lines(self, history: History, entry: Entry, with_details: bool) -> list[str]:
        names = history.names() | {who.id: who.name for who in entry.after.only_here}
        paragraphs = narration.narrate_facts(entry.facts, names)
        status_tone = narration.tone_of_statuses(entry.changes)
        tone = narration.gravest([status_tone, *(paragraph.tone for paragraph in paragraphs)])

        self.set_tone(tone)
        if len(paragraphs) > _MAX_PARAGRAPHS:
            paragraphs = [
                *paragraphs[:_MAX_PARAGRAPHS],
                Paragraph(f"And {len(paragraphs) - _MAX_PARAGRAPHS} more, which the log will have."),
            ]
        lines = []
        for paragraph in paragraphs:
            if paragraph.text:
                lines.append(html(paragraph.text, paragraph.tone, bold=len(paragraphs) == 1))
            if not with_details:
                lines += [html(verdict, small=True) for verdict in paragraph.verdicts]
            elif paragraph.detail:
                lines.append(html(paragraph.detail, "faint", small=True))

        if statuses := narration.narrate_statuses(entry.changes, names):
            lines.insert(len(lines) if len(paragraphs) == 1 else 0, html(statuses, status_tone, bold=True))
        return lines + [html(line) for line in narration.narrate_changes(entry.changes, names)[:_MAX_PARAGRAPHS]]
