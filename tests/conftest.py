import os

import pytest
from hypothesis import HealthCheck, settings

from gmtracker.ui.widgets.theme import STYLE_ARGUMENTS
from tests.fonts import find_fonts

os.environ["QT_QPA_PLATFORM"] = "offscreen"
find_fonts()
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.helpers", "tests.ui.driver")


@pytest.fixture(scope="session")
def qapp_args():
    return ["gmtracker", *STYLE_ARGUMENTS]


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    folder = tmp_path / "data"
    monkeypatch.setenv("GMTRACKER_DATA", str(folder))
    return folder
