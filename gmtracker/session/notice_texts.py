"""What the GM should know about the open fight. Each function returns a message, or "" if there is none."""

from collections.abc import Sequence

from gmtracker.campaign import party, shelf
from gmtracker.campaign.open_scene import OpenScene
from gmtracker.core.engine import turns
from gmtracker.core.engine.history import History
from gmtracker.core.engine.step import Encounter
from gmtracker.core.model.encounter import Combatant
from gmtracker.core.model.values.formatting import isolated, minus
from gmtracker.session.opening import Opened
from gmtracker.storage import open_fight

_SIDE_LEFT = {"party": "Only the party is left standing.", "foes": "Only the foes are left standing."}


def listed(names: Sequence[str], most: int = 6) -> str:
    others = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(isolated, names[:most])) + others


def recovered(opened: Opened) -> str:
    if not opened.recovered:
        return ""
    if opened.path is None:
        return "This fight is back as you left it. It has never been saved to a file."
    if isinstance(opened, OpenScene):
        return f"This fight is back as you left it in the campaign, and differs from {isolated(opened.path.name)}."
    return f"This fight is back as you left it, with changes that are not in {isolated(opened.path.name)}."


def unsaved_work() -> str:
    titles = [each.about.title for each in open_fight.unsaved_work()]
    return f"Unsaved work is waiting: {listed(titles, 3)}." if titles else ""


def is_example(opened: Opened) -> bool:
    return opened.path is not None and opened.own_path is None


def on_its_own(opened: Opened) -> str:
    fight = opened.history.fight
    if isinstance(opened, OpenScene) or is_example(opened) or shelf.find(fight.rules, fight.party) is None:
        return ""
    return f"This fight is outside the campaign of {isolated(fight.party)}: nothing here changes their characters."


def place_in_campaign(opened: Opened) -> str:
    """For the footer."""
    if not isinstance(opened, OpenScene):
        return "not in a campaign"
    campaign, scene = opened.campaign, opened.scene
    if campaign.is_prepared(scene.id):
        return f"prepared for {isolated(campaign.header.name)}"
    place = "campaign" if scene.id == campaign.header.last else "earlier in the campaign"
    return f"{place} of {isolated(campaign.header.name)}, day {scene.fight.day}"


def _poison_to_come(fight: Encounter) -> str:
    losses = []
    for who in party.hurt_by_the_end(fight).values():
        outcome = "death" if fight.is_dead(who) else minus(fight.health(who)[0])
        losses.append(f"{isolated(who.name)} from {minus(fight.health(fight[who.id])[0])} to {outcome}")

    if not losses:
        return ""
    return (
        f" Its poison takes effect first: rolled by the app, it takes {', '.join(losses)}."
        " Healing them here also ends that fight. To roll your own dice, go back and end it."
    )


def unfinished_fight(opened: Opened) -> str:
    if isinstance(opened, OpenScene) and opened.campaign.is_prepared(opened.scene.id) and not opened.read_only:
        last = opened.campaign.last.fight
        if last.is_unfinished():
            ending = f"“{isolated(last.title)}” is unfinished. The first action here will end that fight."
            return ending + _poison_to_come(last)
    return ""


def guests(opened: Opened) -> list[Combatant]:
    """Those who joined the party's side in mid-fight, and of whom the campaign will keep nothing."""
    fight = opened.history.fight
    if not isinstance(opened, OpenScene) or opened.read_only:
        return []
    return [who for who in fight.everyone() if who.side == "party" and not who.member and not fight.is_dead(who)]


def about_guests(opened: Opened) -> str:
    names = listed([who.name for who in guests(opened)])
    return f"On the party's side for this fight only: {names}." if names else ""


def reserves_due(fight: Encounter) -> str:
    due = turns.reserves_due(fight) if fight.is_unfinished() else []
    return f"Due to enter: {listed([fight[who].name for who in due])}." if due else ""


def copy_problem(opened: Opened) -> str:
    if not opened.copy_problem:
        return ""
    if isinstance(opened, OpenScene):
        return f"The campaign cannot be written ({opened.copy_problem}): a crash now would lose the latest changes."
    return f"The autosave cannot be written ({opened.copy_problem}): a crash now would lose what is not saved."


def side_left(fight: Encounter, side: str | None) -> str:
    if not side:
        return ""
    reserves = sum(1 for who in fight.everyone() if who.presence == "reserve" and who.side not in (side, "neutral"))
    return f"{_SIDE_LEFT[side]} The other side has {reserves} in reserve." if reserves else _SIDE_LEFT[side]


def resumed(history: History, side: str | None) -> str:
    if history.fight.phase == "fighting" and not side and history.resumed():
        return "This fight had ended, and has been resumed."
    return ""
