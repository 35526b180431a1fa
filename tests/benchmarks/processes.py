"""The processes that the benchmark times."""

import json
import os
import shutil
import subprocess
import sys
import time

BARE = """
from PySide6.QtWidgets import QApplication, QTableView
app = QApplication([])
view = QTableView()
view.show()
app.processEvents()
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""
# The real start, but for its event loop. Qt is loaded as cli.main() would load it.
_START = """
import gc, sys
from gmtracker import cli
from gmtracker.ui.loading import load_qt
gc.disable()
load_qt()
from PySide6.QtWidgets import QApplication
def until_usable():
    window = QApplication.activeWindow()
    while not (window and window.windowHandle().isExposed()):
        QApplication.processEvents()
        window = QApplication.activeWindow()
    QApplication.processEvents()
    assert window.list.hasFocus() and window.commands.handler_for("A") and window.side.inspector.toPlainText()
    return 0
QApplication.exec = staticmethod(until_usable)
cli.main(sys.argv[1:])
"""
_IN_WINDOW = """
from gmtracker.ui.loading import load_qt
load_qt()
from tests.benchmarks.in_window import main
main()
"""


def timed(*command):
    began = time.perf_counter()
    output = subprocess.run([sys.executable, *map(str, command)], check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - began, output


def use_data(folder):
    os.environ["GMTRACKER_DATA"] = str(folder)


def use_copy_of(data):
    """So that each run finds it as the GM left it."""
    copy = data.with_name("copy of the data")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(data, copy)
    os.sync()  # or the program's own first sync would wait for the copy
    use_data(copy)


def start(data, *file):
    use_copy_of(data)
    return timed("-c", _START, *file)[0]


def in_window(measurement, *file):
    return json.loads(timed("-c", _IN_WINDOW, measurement, *file)[1])
