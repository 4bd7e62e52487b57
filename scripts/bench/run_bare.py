"""The least that a hand-written script must do to give vibetest's guarantees.

It judges only what two trees agree on, 50 ms apart at least. It acts only on what stands where it
did on the tree before, or on a screen that it has seen at rest. It reads typing back before the
next tap, and keeps one screenshot of each distinct screen. It finds by id, and reads no log.
"""

import json
import re
import sys
import time
from itertools import groupby
from pathlib import Path

from appium import webdriver
from appium.options.common import AppiumOptions
from lxml import etree

job_file = Path(sys.argv[1])
job = json.loads(job_file.read_text())
options = AppiumOptions().load_capabilities(job["capabilities"])
driver = webdriver.Remote(job["url"], options=options)
package = job["capabilities"]["appPackage"]
pictured, rested = set(), []


def look():
    nodes = etree.fromstring(driver.page_source.encode()).iterfind(".//*[@resource-id]")
    return {
        one.get("resource-id").split("/")[-1]: (one.get("text"), one.get("bounds")) for one in nodes
    }


def settle(wanted, still=lambda screen: screen in rested):
    """The screen, once it has the wanted ids, with their texts if given, and is still."""
    give_up, earlier = time.monotonic() + 5, None
    while (began := time.monotonic()) < give_up:
        screen = look()
        if all(name in screen and text in (None, screen[name][0]) for name, text in wanted.items()):
            if job["screenshots"] and frozenset(screen) not in pictured:
                pictured.add(frozenset(screen))
                job_file.with_name(f"{len(pictured)}.png").write_bytes(
                    driver.get_screenshot_as_png()
                )
            elif screen == earlier or still(screen):
                rested.extend([screen] * (screen not in rested))
                return screen
        earlier = screen
        time.sleep(max(began + 0.05 - time.monotonic(), 0))
    raise SystemExit(f"Never saw {wanted}")


def play(steps):
    restart = {"component": f"{package}/.Main", "stop": True, "wait": True}
    driver.execute_script("mobile: startActivity", restart)
    screen, typed = {}, {}
    for verb, group in groupby(steps, key=lambda step: step[0]):
        values = {name: value for _, name, value in group}
        if verb == "check":
            screen = settle(values, still=lambda _: False)
        elif verb == "type":
            screen = settle(dict.fromkeys(values))
            names = [name for name in screen if name in values]
            fields = driver.find_elements("class name", "android.widget.EditText")
            for name, field in zip(names, fields, strict=True):
                entry = {"elementId": field.id, "text": values[name]}
                driver.execute_script("mobile: replaceElementValue", entry)
            typed = values
        else:
            for name in values:
                if typed:
                    place = {name: screen[name]}.items()
                    screen = settle(typed, lambda now, place=place: place <= now.items())
                elif name not in screen:
                    screen = settle({name: None})
                left, top, right, bottom = map(int, re.findall(r"\d+", screen[name][1]))
                middle = {"x": (left + right) // 2, "y": (top + bottom) // 2}
                driver.execute_script("mobile: clickGesture", middle)
                screen, typed = {}, {}


try:
    for scenario in job["scenarios"]:
        play(scenario)
finally:
    driver.quit()
