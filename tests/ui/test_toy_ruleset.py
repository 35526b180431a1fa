"""A ruleset that the program has never heard of works through the seam alone."""

import pytest
from msgspec.structs import replace
from pypdf import PdfReader

from gmtracker import rulesets
from tests import toy_ruleset
from tests.helpers import same_history


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(rulesets, "LOADERS", dict(rulesets.LOADERS))
    rulesets.register(toy_ruleset.RULESET)


def add(gm, name, side):
    gm.press("Shift+Q")
    gm.type(name)
    gm.fill(side=side, puff=4)
    gm.dialog.lists["weapons"].picker.setFocus()
    gm.type("bolster (2)")
    gm.press("Return", "Return")


def test_it_plays_a_fight_in_the_window_saves_reopens_and_prints(start, choose_file, tmp_path):
    gm = start()
    gm.press("Ctrl+N")
    gm.fill(ruleset="Pillow fight")
    gm.press("Return")
    add(gm, "Tom", "Party")
    add(gm, "Sam", "Foes")
    gm.press("A")
    assert "67%" in gm.shown()
    gm.roll(3)
    gm.press("A")  # and again
    gm.roll(1)
    gm.press("N", "G")
    gm.roll(2)
    gm.press("N", "A")
    gm.roll(6)
    gm.press("Return")
    assert [gm.row("Sam")[column] for column in ("Breath left", "Conditions")] == ["0 / 4", "Down"]
    assert "Only the party" in gm.banners()
    gm.press("Ctrl+,")
    gm.fill(second_wind=True)
    gm.click("Apply")
    assert gm.row("Sam")["Conditions"] == ""
    for key in ("F1", "Q", "Ctrl+L", "Shift+E", "O"):
        gm.press(key)
        assert gm.dialog, key
        gm.press("Esc")

    choose_file(path := tmp_path / "pillows.encounter")
    gm.press("Ctrl+S")
    played = gm.history
    gm.quit()
    gm = start(path)
    assert same_history(gm.history, played) and "Tom whumps Sam with the bolster. Sam: Puff 2 → 0." in gm.log()

    gm.press("Ctrl+P")
    gm.fill(scope="The whole fight")
    choose_file(tmp_path / "pillows.pdf")
    gm.click("Save as PDF")
    printed = " ".join(" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "pillows.pdf").pages)
    assert "Sam whiffs at Tom" in printed and "Puff by round" in printed


def test_a_ruleset_that_lacks_something_is_told_what():
    class Misnamed(toy_ruleset.PillowRules):
        health_field = "stamina"

    with pytest.raises(TypeError, match="needs the number `stamina`"):
        rulesets.register(replace(toy_ruleset.RULESET, rules=Misnamed()))


def test_the_real_rulesets_pass_the_same_check():
    for ruleset in rulesets.all_rulesets():
        rulesets.register(ruleset)
    assert len(rulesets.all_rulesets()) == 4
