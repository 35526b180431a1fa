"""The players' screen."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from tests.helpers import DW, KNIGHT, ORC


def test_the_players_screen_follows_the_fight_and_keeps_secrets(fight):
    gm = fight(
        DW, Balin=KNIGHT, Orc=ORC | {"notes": "a coward"}, Lurker=ORC | {"hidden": True}, Wolf=ORC | {"reserve": True}
    )
    gm.press("F8")
    screen = gm.window.players.window
    gm.window.activateWindow()
    assert QTest.qWaitForWindowActive(gm.window)
    gm.press("A")
    gm.roll(1, 8)
    gm.press("N")
    assert screen.accessibleDescription().startswith("Round 1. Orc's turn. Balin Strength 15 / 15")
    assert screen.accessibleDescription().strip().endswith("Orc hurt")
    assert not screen.grab().isNull() and not screen.findChildren(QWidget)
