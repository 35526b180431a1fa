"""The forecast panel."""

from msgspec.structs import replace

from tests.helpers import DW, KNIGHT, ORC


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
