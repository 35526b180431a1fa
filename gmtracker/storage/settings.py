"""The GM's preferences. Each change is merged into the file, so that two windows keep each other's."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from gmtracker.core.limits import Refused
from gmtracker.core.ruleset import Ruleset
from gmtracker.storage import files, folders

TEXT_SIZES = range(80, 151, 10)
MAX_RECENT = 10


class Settings(msgspec.Struct, frozen=True):
    recent: tuple[str, ...] = ()
    options: dict[str, dict[str, Any]] = {}  # by ruleset, as last chosen
    roll_for_others: bool = True
    theme: Literal["system", "light", "dark"] = "system"
    text_size: Annotated[int, msgspec.Meta(ge=TEXT_SIZES[0], le=TEXT_SIZES[-1])] = 100
    compact: bool = False
    layout: dict[str, bytes] = {}

    def options_for(self, rules: Ruleset) -> Any:
        try:
            return msgspec.convert(self.options.get(rules.id, {}), rules.options_type)
        except msgspec.ValidationError:
            return rules.options_type()


def _path() -> Path:
    return folders.data_folder() / "settings.json"


def load(problems: list[str]) -> Settings:
    try:
        return msgspec.json.decode(_path().read_bytes(), type=Settings)
    except OSError:
        return Settings()
    except (msgspec.DecodeError, ValueError, RecursionError):
        with suppress(OSError):
            problems.append(f"The settings were damaged, and have been set aside in {folders.set_aside(_path())}.")
        return Settings()


def update(current: Settings, **changes: Any) -> Settings:
    """Preferences that cannot be written still hold for this window: a full disk is reported where it matters."""
    with suppress(OSError, Refused, UnicodeError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        files.write_file(
            _path(), msgspec.json.format(msgspec.json.encode(msgspec.structs.replace(load([]), **changes)))
        )
    return msgspec.structs.replace(current, **changes)
