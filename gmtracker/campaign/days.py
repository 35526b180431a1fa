"""The timeline by days."""

from collections.abc import Iterator

from gmtracker.campaign.campaign import Campaign
from gmtracker.core.engine.history import History, backwards


def eventful_days(campaign: Campaign) -> Iterator[int]:
    """Today, and each day on which a chapter began. The latest first."""
    day = campaign.last.fight.day
    yield day
    for info in campaign.chapters():
        if info.day < day:
            day = info.day
            yield day


def _day_in_camp(history: History, day: int) -> History:
    fight = history.fight
    for entry in reversed(history.done):
        if entry.day > day:
            fight = backwards(fight, entry)
    return History(fight, [entry for entry in history.done if entry.day == day])


def story_of(campaign: Campaign, day: int) -> list[History]:
    """The fights that began on that day, and that day's part of each time in camp, in order."""
    histories = []
    for info in campaign.chapters():
        if info.phase == "camp" and info.day <= day:
            histories.append(_day_in_camp(campaign.look_at(info.id).history, day))
        elif info.day == day or (info.day < day and not histories):  # or else the fight whose aftermath reached it
            histories.append(campaign.look_at(info.id).history)
        if info.day < day:
            break
    return histories[::-1]
