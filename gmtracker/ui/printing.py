"""Laying a summary out on pages, for a printer or a PDF."""

import os

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QGuiApplication,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from gmtracker.core.limits import Refused
from gmtracker.reports import render
from gmtracker.reports.summary import Summary

PAPERS = {"A4": QPageSize.PageSizeId.A4, "Letter": QPageSize.PageSizeId.Letter}
_DPI = 96  # the layout's own, so that a page is the same on every screen and printer
_FOOTER = 26
_KEPT_WITH_HEADING = 95


def usual_paper() -> str:
    return "Letter" if QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada) else "A4"


def set_paper(device: QPagedPaintDevice, paper: str) -> None:
    device.setPageSize(QPageSize(PAPERS[paper]))
    device.setPageMargins(QMarginsF(14, 14, 14, 12), QPageLayout.Unit.Millimeter)


def _keep_headings_with_their_text(document: QTextDocument) -> None:
    page, block = document.pageSize().height(), document.begin()
    while block.isValid():
        if block.blockFormat().headingLevel():
            bottom = document.documentLayout().blockBoundingRect(block).bottom()
            if page - bottom % page < _KEPT_WITH_HEADING:
                broken = block.blockFormat()
                broken.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(broken)
        block = block.next()


def paint(summary: Summary, device: QPagedPaintDevice) -> None:
    area = device.pageLayout().paintRect(QPageLayout.Unit.Inch)
    width, height = area.width() * _DPI, area.height() * _DPI - _FOOTER
    yardstick = QImage(1, 1, QImage.Format.Format_RGB32)
    yardstick.setDotsPerMeterX(round(_DPI / 0.0254))
    yardstick.setDotsPerMeterY(round(_DPI / 0.0254))
    document = QTextDocument()
    document.documentLayout().setPaintDevice(yardstick)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(1)
    document.setHtml(render.as_html(summary))
    document.setPageSize(QSizeF(width, height))
    _keep_headings_with_their_text(document)
    small = QFont(document.defaultFont())
    small.setPixelSize(10)
    painter = QPainter()
    if not painter.begin(device):
        raise Refused("The printer cannot be used.")
    with painter:
        painter.scale(device.logicalDpiX() / _DPI, device.logicalDpiY() / _DPI)
        pages = document.pageCount()
        for page in range(pages):
            if page:
                device.newPage()
            context = QAbstractTextDocumentLayout.PaintContext()
            clip = QRectF(0, page * height, width, height)
            context.clip = clip  # type: ignore[attr-defined]
            context.palette = QPalette(QColor("white"))  # type: ignore[attr-defined]  # black text, whatever the theme
            painter.save()
            painter.translate(0, -page * height)
            painter.setClipRect(clip)
            document.documentLayout().draw(painter, context)
            painter.restore()
            painter.setFont(small)
            painter.setPen(QColor("#444"))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            painter.drawText(
                QRectF(0, height, width, _FOOTER), corner.value, f"{summary.title} · page {page + 1} of {pages}"
            )


def as_pdf(summary: Summary, paper: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(summary.title)
    writer.setCreator("GM Tracker")
    set_paper(writer, paper)
    paint(summary, writer)
    return bytes(buffer.data().data())


def as_pdf_without_display(summary: Summary) -> bytes:
    # Elsewhere there is always a desktop, and only its platform knows the system's fonts.
    platform = ["-platform", "offscreen"] if os.name == "posix" and os.uname().sysname != "Darwin" else []
    _app = QGuiApplication.instance() or QGuiApplication(["gmtracker", *platform])
    return as_pdf(summary, usual_paper())
