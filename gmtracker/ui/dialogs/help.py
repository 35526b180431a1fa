"""F1: the keys, and the rules that apply."""

from collections.abc import Iterable
from itertools import groupby

from gmtracker.core.bundled import rules_page
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.fields import fields_of
from gmtracker.ui.command import Command
from gmtracker.ui.dialogs.base import Dialog
from gmtracker.ui.widgets.basic import reader, row
from gmtracker.ui.widgets.text import html

DIALOG_KEYS = (
    ("Enter", "In a die's field: take the roll, or if it is empty roll the rest. Once resolved: apply."),
    ("N", "Apply and pass the turn"),
    ("A", "Apply and attack again"),
    ("Up, Down", "In a die's field: another target. With Shift, another weapon; with Ctrl, another attacker."),
    ("Alt+O", "Overrule an objection"),
    ("Esc", "Cancel, with nothing changed"),
)


def _keys(title: str, keys: Iterable[tuple[str, str]]) -> str:
    rows = "".join(f'<tr><td width="34%">{html(key, bold=True)}</td><td>{html(does)}</td></tr>' for key, does in keys)
    return f'<h3>{html(title)}</h3><table width="100%" cellpadding="1">{rows}</table>'


class Help(Dialog):
    width_in_ems = 80
    fills_height = True

    def __init__(self, fight: Encounter, commands: Iterable[Command]) -> None:
        super().__init__("Keys and rules")
        self.keys, self.rules = reader("Keys"), reader("Rules")
        keyed = [command for command in commands if command.shortcut]
        keyed.sort(key=lambda command: not command.menu.startswith(("Fight", "Act")))
        menus = groupby(keyed, lambda command: command.menu.partition("/")[0])
        tables = [_keys(menu, ((c.shown_key, c.title) for c in commands)) for menu, commands in menus]
        self.keys.setHtml("".join([*tables[:2], _keys("In a dialog", DIALOG_KEYS), *tables[2:]]))
        chosen = [(field, getattr(fight.options, field.name)) for field in fields_of(fight.rules.options_type)]
        in_force = "".join(
            f"- **{field.label}: {field.show(value)}.** {field.meanings.get(value, field.hint)}\n"
            for field, value in chosen
        )
        page = rules_page(fight.rules.id)
        options = f"## Options in this encounter\n\n{in_force}\n" if in_force else ""
        self.rules.setMarkdown(options + (page.read_text(encoding="utf-8") if page.exists() else ""))
        layout = row(self.keys, self.rules)
        self.body.addLayout(layout)

        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.cancel.retitle("Close", "Esc")
