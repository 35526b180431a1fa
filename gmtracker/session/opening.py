"""Decides what a file opens as, and what a window starts with."""

from pathlib import Path

from msgspec.structs import replace

from gmtracker.campaign import bringing_in, party, shelf, upgrade
from gmtracker.campaign.campaign import Campaign
from gmtracker.campaign.open_scene import OpenScene
from gmtracker.campaign.scenes import Scene, info_of
from gmtracker.core.engine.history import History
from gmtracker.core.model.values.limits import Refused
from gmtracker.storage import campaign_file, encounter_file, files, news, open_fight, working_copy
from gmtracker.storage.open_fight import OpenFight

Opened = OpenFight | OpenScene


def campaign_for(campaign_id: str, current: Campaign | None) -> Campaign:
    """The window's own is used again, since it holds the right to write."""
    if current and current.store.id == campaign_id and not current.is_locked_out:
        return current
    return shelf.open_campaign(campaign_id)


def visit(campaign: Campaign, scene_id: str) -> OpenScene:
    """The next start comes back here, unless it is only being looked at."""
    opened = OpenScene(campaign, campaign.look_at(scene_id))
    if not opened.read_only:
        campaign.commit(opened.scene)
    return opened


def _is_the_same(campaign: Campaign, scene: Scene, file: History) -> bool:
    if campaign.is_prepared(scene.id) and file.fight.phase == "setup":  # whose characters are the campaign's anyway
        return party.with_party(file.fight, campaign.last.fight, scene.info.rested) == party.with_party(
            scene.fight, campaign.last.fight, scene.info.rested
        )
    return (scene.fight, scene.history.done) == (file.fight, file.done)


def _open_scene(campaign: Campaign, path: Path, history: History, data: bytes) -> OpenScene:
    opened = OpenScene(campaign, campaign.look_at(history.fight.id))
    info, fingerprint = opened.scene.info, open_fight.fingerprint_of(data)
    is_the_same = _is_the_same(campaign, opened.scene, history)
    # Save must still ask before it overwrites what something else wrote.
    is_known = is_the_same or fingerprint in (info.fingerprint, info.saving)
    opened.link_to(path, fingerprint if is_known else "", is_the_same)
    opened.recovered = not is_the_same
    return opened


def open_file(path: Path, current: Campaign | None) -> Opened:
    if path.suffix.lower() == campaign_file.SUFFIX:
        imported = shelf.import_file(path)
        return OpenScene(imported, imported.last)
    copies = open_fight.copies_of(path, working_copy.waiting())
    if files.is_bundled(path) or any(each.about.unsaved and not each.about.put_by for each in copies):
        return open_fight.open_file(path, copies)
    history, data = encounter_file.read(path)
    fight = history.fight
    known = shelf.names(fight.rules)
    namesakes = [key for key, name in known.items() if name.casefold() == fight.party.casefold()]
    for campaign_id in dict.fromkeys([*namesakes, *known]):
        if shelf.holds_scene(campaign_id, fight.id):
            campaign = campaign_for(campaign_id, current)
            if campaign.has_scene(fight.id):
                return _open_scene(campaign, path, history, data)
            if campaign is not current:
                campaign.store.close()
    if namesakes:
        return open_fight.open_file(path, copies) if copies else OpenFight.as_read(path, history, data)
    link = replace(
        info_of(fight),
        path=open_fight.storable(path.absolute()),
        fingerprint=open_fight.fingerprint_of(data),
        saved_entries=len(history.done),
    )
    return OpenScene(*bringing_in.start_from(history, link))


def where_the_gm_was(campaign: Campaign) -> Scene:
    try:
        return campaign.look_at(campaign.header.bookmark)
    except Refused as refusal:
        news.report(str(refusal))
        return campaign.last


def last_used_campaign(since: float = -1) -> OpenScene | None:
    for campaign_id, header in shelf.headers().items():
        if header.touched > since:
            try:
                campaign = shelf.open_campaign(campaign_id)
            except Refused as refusal:
                news.report(str(refusal))
                continue
            opened = OpenScene(campaign, where_the_gm_was(campaign))
            opened.recovered = opened.modified and not campaign.is_prepared(opened.scene.id)
            return opened
    return None


def resume(path: Path | None) -> Opened:
    """The given file, or else whatever the GM had open last, or else an example."""
    upgrade.run()
    copies = working_copy.waiting()
    opened: Opened | None = None
    if path:
        try:
            opened = open_file(path, None)
        except Refused as refusal:
            news.report(str(refusal))
    opened = opened or last_used_campaign(max((c.about.touched for c in copies if not c.about.put_by), default=-1))
    if opened is None:
        return open_fight.resume()
    open_fight.discard_spares(copies)
    return opened
