"""Times dogtail's click with no delays, and pyatspi's walk of the whole tree. Prints both, in ms, as JSON.

Arguments: the app's command, the role and names of what is clicked in turn, and the number of steps.
"""

import json
import subprocess
import sys
import time

import pyatspi
from dogtail.config import config

config.checkForA11y = config.logDebugToFile = config.logDebugToStdOut = False
config.actionDelay = config.defaultDelay = config.typingDelay = 0

from dogtail import predicate, tree  # noqa: E402


def walk(node: pyatspi.Accessible) -> int:
    """Reads what the default rules need, and counts the widgets."""
    _ = node.getRole(), node.name, node.getState()
    interfaces = pyatspi.listInterfaces(node)
    if "Component" in interfaces:
        node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
    if "Text" in interfaces:
        node.queryText().getText(0, -1)
    return 1 + sum(walk(child) for child in node if child)


def main(command: str, role: str, names: list[str], steps: int) -> None:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not (app := next((each for each in tree.root.applications() if each.children), None)):
                time.sleep(0.2)
            time.sleep(2)
            clicks, walks, widgets = [], [], 0
            for step in range(steps):
                start = time.perf_counter()
                app.findChild(predicate.GenericPredicate(name=names[step % len(names)], roleName=role)).click()
                clicked = time.perf_counter()
                widgets = walk(app)
                clicks.append((clicked - start) * 1000)
                walks.append((time.perf_counter() - clicked) * 1000)
            print(json.dumps({"clicks": clicks, "walks": walks, "widgets": widgets}))
        finally:
            process.kill()


main(sys.argv[1], sys.argv[2], sys.argv[3:-1], int(sys.argv[-1]))
