"""Printing, with a preview."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtPrintSupport import QPrintDialog, QPrinter, QPrintPreviewWidget
from PySide6.QtWidgets import QGraphicsView

from gmtracker.core.engine.history import History
from gmtracker.core.model.fields import Field
from gmtracker.core.model.limits import Refused
from gmtracker.core.text import narration
from gmtracker.reports import render
from gmtracker.reports.summary import Scope, Summary, summarise
from gmtracker.storage import files
from gmtracker.ui.dialogs import file_choosers
from gmtracker.ui.dialogs.record_form import RecordForm
from gmtracker.ui.printing import pages


class PrintPreview(RecordForm):
    width_in_ems = 58
    fills_height = True

    def __init__(self, history: History, scope: Scope) -> None:
        sections = narration.sections(history)
        scopes: dict[Any, str] = {"current": f"This round ({history.fight.round})", "all": "The whole fight"}
        if any(section.aftermath for section in sections):
            scopes["aftermath"] = "The aftermath"
        scopes |= {s.round: s.title for s in reversed(sections) if not s.aftermath and s.round != history.fight.round}
        fields = (
            Field(
                "scope",
                "What to print",
                "choice",
                scope if scope in scopes else "current",
                choices=tuple(scopes.items()),
                span=2,
            ),
            Field(
                "paper",
                "Paper",
                "choice",
                pages.usual_paper(),
                choices=tuple((name, name) for name in pages.PAPERS),
            ),
            Field("players", "Players' version: no secrets, and no numbers of foes", "flag", False, span=3),
        )
        super().__init__("Print a summary", fields, {})
        self._history = history
        self.printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        pages.set_paper(self.printer, self.values["paper"])
        self.preview = QPrintPreviewWidget(self.printer)
        self.preview.setAccessibleName("Preview")
        self.preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.preview.paintRequested.connect(self._paint)
        self.preview.setZoomMode(QPrintPreviewWidget.ZoomMode.FitToWidth)
        self.body.addWidget(self.preview, 1)
        self.cancel.retitle("Close", "Esc")
        self.add_button("Save as PDF, HTML or Markdown…", self._save)
        self.add_button("Print…", self._print, "Enter")
        QTimer.singleShot(0, self, self._to_top)

    def _summary(self) -> Summary:
        return summarise(self._history, self.values["scope"], self.values["players"])

    def _paint(self, printer: QPrinter) -> None:
        pages.paint(self._summary(), printer)

    def changed(self) -> None:
        pages.set_paper(self.printer, self.values["paper"])
        self.preview.updatePreview()
        self._to_top()

    def _to_top(self) -> None:
        view: QGraphicsView
        for view in self.preview.findChildren(QGraphicsView):
            view.setAccessibleName("Pages")
            view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            view.verticalScrollBar().setValue(view.verticalScrollBar().minimum())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if turn := {Qt.Key.Key_PageDown.value: 1, Qt.Key.Key_PageUp.value: -1}.get(event.key()):
            self.preview.setCurrentPage(self.preview.currentPage() + turn)
        else:
            super().keyPressEvent(event)

    def _print(self) -> None:
        dialog = QPrintDialog(self.printer, self.window())
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)  # the range is picked by round
        accepted = dialog.exec()
        self.activateWindow()
        if accepted:
            self._paint(self.printer)
            if self.printer.printerState() == QPrinter.PrinterState.Error:
                raise Refused("The printer did not take the summary")
            if name := self.printer.outputFileName():
                files.write_file(Path(name), pages.mended(files.read_file(Path(name))))
            self.accept()

    def _save(self) -> None:
        def write(path: Path) -> None:
            summary = self._summary()
            as_text = {".html": render.as_html, ".md": render.as_markdown}.get(path.suffix.lower())
            files.write_file(
                path, as_text(summary).encode() if as_text else pages.as_pdf(summary, self.values["paper"])
            )
            self.accept()

        summary = self._summary()
        name = f"{summary.title}, {'whole fight' if self.values['scope'] == 'all' else summary.parts[0].title.lower()}"
        file_choosers.to_save(self, self.open_another, "Save the summary", name, file_choosers.SUMMARY, write)
