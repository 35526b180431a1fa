"""Colours and text size."""

import pytest

from gmtracker.ui.widgets import theme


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
