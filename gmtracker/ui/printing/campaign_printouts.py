"""What the print dialog offers of a campaign, besides the scene that is open."""

from functools import partial
from itertools import islice

from gmtracker.campaign import days
from gmtracker.campaign.campaign import Campaign
from gmtracker.reports.document import Document
from gmtracker.reports.gm_page import gm_page
from gmtracker.reports.recap import recap
from gmtracker.ui.printing.printouts import Printout

_DAYS_OFFERED = 20


def _recap_of_day(campaign: Campaign, day: int, _: bool) -> Document:
    return recap(days.story_of(campaign, day), f"Day {day}")


def _gm_page(campaign: Campaign, scene_id: str, _: bool) -> Document:
    return gm_page(campaign.look_at(scene_id).fight)


def of_campaign(campaign: Campaign, except_for: str) -> list[Printout]:
    found = []
    for day in islice(days.eventful_days(campaign), _DAYS_OFFERED):
        make = partial(_recap_of_day, campaign, day)

        found.append(Printout(f"day {day}", f"Players' recap of day {day}", make, "recap"))
    for info in campaign.prepared():
        if info.id != except_for:
            make = partial(_gm_page, campaign, info.id)
            found.append(Printout(f"gm {info.id}", f"GM's page of {info.title}", make, "GM's page"))
    return found
