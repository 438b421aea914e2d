"""A Firefox tab with the subset of Playwright's Page API that random_walk.py needs.

Playwright can drive only its own build of Firefox, so this uses Puppeteer.
"""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from app_page import IDLE_DETECTOR_SCRIPT
from harness import NODE, find_firefox


class FirefoxTab:
    def __init__(self, driver):
        self.driver, self.mouse, self.keyboard = driver, self, self

    def __getattr__(self, action):
        return lambda *values: self._send_request(action, *values)

    def click(self, x, y, click_count):
        self._send_request("click", x, y, click_count)

    def _send_request(self, *request):
        print(json.dumps(request), file=self.driver.stdin, flush=True)
        response = json.loads(
            self.driver.stdout.readline() or '{"error": "The Firefox driver has exited."}'
        )
        assert "error" not in response, response["error"]
        return response.get("value")


@contextmanager
def launch_firefox():
    assert find_firefox(), "Firefox is missing: `make firefox` installs it."
    command = [NODE, Path(__file__).with_suffix(".js"), find_firefox()]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as driver:  # it exits when its stdin closes
        tab = FirefoxTab(driver)
        tab.add_init_script(IDLE_DETECTOR_SCRIPT)
        yield tab
        assert tab.get_errors() == []
