"""News for a screen reader that would otherwise pass it by, because the cursor does not go there."""

from PySide6.QtWidgets import QWidget


def announce(source: QWidget, message: str, is_urgent: bool = False) -> None:
    from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

    event = QAccessibleAnnouncementEvent(source, message)
    if is_urgent:
        event.setPoliteness(QAccessible.AnnouncementPoliteness.Assertive)
    QAccessible.updateAccessibility(event)
