"""The list, the look, the keyboard, the forecast panel and the players' screen."""

from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from gmtracker import rulesets
from gmtracker.ui.panels.initiative_model import InitiativeModel
from gmtracker.ui.panels.log_model import LogModel
from gmtracker.ui.widgets import theme
from tests.helpers import DW, EXAMPLES, KNIGHT, NASTY, ORC, RULESET_IDS, example, play_at_random
from tests.ui.test_whole_fight import each_dialog

HORDE = {f"Orc {n}": ORC for n in range(1, 20)}


def test_a_change_repaints_only_its_rows_and_keeps_selection_and_scrolling(fight, qtbot):
    gm = fight(DW, Balin=KNIGHT, **HORDE)
    gm.press("N")
    view, changed = gm.window.list, []
    view.verticalScrollBar().setValue(300)
    gm.select("Orc 9")
    view.rows.dataChanged.connect(lambda first, last: changed.append((first.row(), last.row())))
    with qtbot.assertNotEmitted(view.rows.modelReset):
        gm.press("D", "9", "Return")
        assert changed == [(9, 9)] and view.verticalScrollBar().value() == 300
        gm.select("Orc 10")
        gm.press("D", "9", "Return", "Shift+E")
        gm.fill(rounds_fought=3)
        gm.press("Return", "Shift+N")
    assert gm.names()[-1] == "Orc 10" and view.selected() == ["Orc 10"]


@pytest.mark.parametrize("ruleset", RULESET_IDS)
def test_the_models_pass_the_tester_through_random_play(ruleset, qapp, qtmodeltester):
    played, random = example(ruleset), Random(4)
    rows, log = InitiativeModel(played.fight), LogModel()
    for model, follow in ((rows, lambda: rows.follow(played.fight)), (log, lambda: log.follow(played))):
        follow()
        qtmodeltester.check(model)
        for _ in range(25):
            fight = play_at_random(played, random, 3).fight
            follow()
            if model is rows:
                expected = [list(rulesets.of(fight.rules).display.cells(fight, who)) for who in fight.everyone()]
                assert [[c.plain() for c in rows.cells(n)[1:]] for n in range(len(expected))] == [
                    [c.plain() for c in row] for row in expected
                ]
    assert log.lines[0].paragraph.text in (f"Round {played.fight.round}", "Aftermath")


def test_a_click_in_the_margin_adds_to_the_selection(fight):
    gm = fight(DW, **HORDE)
    view = gm.window.list
    for place in (0, 2):
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(8, view.rowViewportPosition(place) + 9))
    assert view.selected() == ["Orc 1", "Orc 3"]


def test_text_stays_text(fight):
    gm = fight(DW, **{NASTY: KNIGHT | {"notes": NASTY}, "Ярл 龍": ORC})

    def rendered(markup):
        return QTextDocumentFragment.fromHtml(markup).toPlainText()

    assert gm.names() == [NASTY, "Ярл 龍"] and gm.window.side.turn_notes.textFormat() == Qt.TextFormat.PlainText
    assert rendered(gm.row(NASTY, Qt.ItemDataRole.ToolTipRole)["Name"]).count(NASTY) == 2
    assert NASTY in gm.window.side.inspector.toPlainText()
    gm.press("A")
    gm.roll(1, 8)
    assert f"{NASTY} wounds Ярл 龍" in rendered(gm.dialog.outcome.words.text())
    assert Qt.TextFormat.AutoText not in [label.textFormat() for label in gm.window.findChildren(QLabel)]
    gm.press("Return")
    assert NASTY in gm.log() and gm.window.commands.actions["undo"].iconText() == f"Undo: {NASTY} attacks"


def test_twenty_fit_in_the_compact_list_and_the_layout_is_remembered(fight, start):
    gm = fight(DW, Balin=KNIGHT, **HORDE)
    gm.window.resize(1366, 700)  # what a desktop's bars leave of 768
    gm.press("F9")
    assert gm.window.list.verticalScrollBar().maximum() == gm.window.list.horizontalScrollBar().maximum() == 0
    gm.quit()
    assert start().window.list.verticalScrollBar().maximum() == 0


@pytest.mark.parametrize("ruleset", RULESET_IDS)
def test_every_dialog_fits_and_every_control_has_a_name_and_can_be_tabbed_to(ruleset, start):
    gm = start(EXAMPLES[ruleset])
    gm.window.resize(1366, 700)
    for key in each_dialog(gm):
        dialog = gm.dialog
        assert (
            dialog.parentWidget().rect().contains(dialog.geometry())
            and dialog.scroller.widget().width() <= dialog.scroller.width()
        ), key
        for button in dialog.findChildren(QAbstractButton):
            assert not button.isVisible() or not button.text() or button.width() >= button.sizeHint().width(), (
                key,
                button.text(),
            )
        reached = []
        while (focused := QApplication.focusWidget()) not in reached:
            reached.append(focused)
            assert dialog.isAncestorOf(focused) and (focused.accessibleName() or focused.text()), (key, focused)
            gm.press("Tab")
        assert dialog.cancel in reached and dialog.default in (None, *reached), key
    assert all(gm.row(gm.names()[0], Qt.ItemDataRole.AccessibleTextRole).values())


def contrast(one, other):
    def luminance(colour):
        channels = [int(colour[n : n + 2], 16) / 255 for n in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("scheme", theme.SCHEMES)
def test_contrast_is_wcag_aa(scheme):
    colours = theme.SCHEMES[scheme]
    grounds = ["window", "card", "turn", "selected", *(f"{tone}_tint" for tone in theme.TONES)]
    pairs = [(tone, ground, 4.5) for tone in theme.TONES for ground in grounds] + [("on_accent", "info", 4.5)]
    pairs += [
        (mark, ground, 3)
        for mark in colours
        if mark.endswith("_bar") or mark == "edge"
        for ground in ("card", "window")
    ]
    assert [pair for pair in pairs if contrast(colours[pair[0]], colours[pair[1]]) < pair[2]] == []


def test_theme_and_text_size_apply_at_once(start):
    gm = start()
    gm.menu("light")
    height = gm.window.list.rowHeight(0)
    gm.menu("dark")
    gm.press("Ctrl+=", "Ctrl+=")
    assert gm.window.grab().toImage().pixelColor(3, 300).name() == theme.SCHEMES["dark"]["window"]
    assert gm.window.footer.status.palette().windowText().color().name() == theme.SCHEMES["dark"]["faint"]
    assert gm.window.list.rowHeight(0) > height


def test_the_palette_finds_a_command(start):
    gm = start()
    gm.press("Ctrl+K")
    gm.type("end round")
    gm.press("Return")
    assert gm.fight.round == 5


@pytest.mark.parametrize("ruleset", RULESET_IDS)
def test_no_key_is_given_twice_and_the_manual_has_each(ruleset, start):
    commands = start(EXAMPLES[ruleset]).window.commands.commands
    keys = [sequence.toString() for command in commands for sequence in command.sequences()]
    manual = (Path(__file__).parents[2] / "docs" / "keys.md").read_text(encoding="utf-8")
    assert len(keys) == len(set(keys))
    assert [key for key in keys if f"`{key}`" not in manual] == []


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


def test_the_forecast_follows_the_fight_and_never_shows_stale_figures(fight, qtbot):
    gm = fight(DW, Balin=KNIGHT, Orc=ORC)
    assert gm.window.side.forecast is None
    before = replace(gm.fight)
    gm.press("Shift+F")
    panel = gm.window.side.forecast

    def finished():
        qtbot.waitUntil(lambda: panel.figures is not None and panel.figures.fights == 1000, timeout=60_000)
        return panel.figures.wins["party"]

    against_one = finished()
    assert gm.fight == before and "±3.1%" in panel.status.text()
    gm.select("Orc")
    gm.press("Ctrl+D")
    assert panel.figures is None and not panel.headline.isVisible()
    assert finished() < against_one
    gm.press("Ctrl+D")
    gm.click("Stop")
    assert panel.figures is None and "Stopped" in panel.status.text()


def test_a_rows_menu_acts_for_that_row_again_and_again(fight, choose_file):
    gm = fight(DW, Balin=KNIGHT, Orc=ORC)
    for _ in range(2):
        gm.select("Orc")
        gm.window.list.customContextMenuRequested.emit(QPoint(50, gm.window.list.rowViewportPosition(1) + 5))
        gm.click_in(gm.window.row_menu, "Attack…")
        assert "Orc attacks" in gm.shown()
        gm.press("Esc")
    choose_file(EXAMPLES[RULESET_IDS[1]])
    gm.press("Ctrl+O", "A")
    assert "Damage Chance" in gm.shown()
