import io
import shutil

import pytest
from lxml import html
from msgspec.structs import replace
from PIL import Image, ImageDraw
from selenium import webdriver

from tests.evidence.made import CHECKED, DEVICES, SEAL, WRONG, failure, record, run, seen
from tests.trees import button
from vibetest.evidence.page import page, write_page
from vibetest.model.devices import Conditions, LogLine
from vibetest.model.events import DeviceLogged, PreflightChecked, Sampled, Status, StepEnded
from vibetest.model.screen import Rect

MARKUP = "</title></pre><img src=x onerror=\"document.title='ran'\"><script>1</script>"
TARGET = Rect(100, 200, 300, 220)


def picture():
    """Twice the tree's size, with the target in blue."""
    image, data = Image.new("RGB", (800, 1600), "white"), io.BytesIO()
    ImageDraw.Draw(image).rectangle([edge * 2 for edge in TARGET], "blue")
    image.save(data, "PNG")
    return data.getvalue()


def recorded(store, words="Pay"):
    screen = seen(store, button(words, box=TARGET), picture=picture())
    shown = {"trees": (screen.tree,), "screenshot": screen.screenshot, "rect": TARGET}
    wrong = replace(WRONG, observed=words, message=words)
    tap = StepEnded(0, f"Tap {words}", Status.PASSED, note=words, **shown)
    check = StepEnded(1, wrong.step, Status.FAILED, check=True, failure=wrong, at=500, **shown)
    log = DeviceLogged(tuple(LogLine(f"{words} line {at}.", at) for at in range(1000)))
    facts = {
        "scenario": words,
        "seal": replace(SEAL, reason=words),
        "info": replace(DEVICES["pixel8"], link="javascript:alert(1)"),
    }
    warm = Sampled(Conditions(temperature=41, memory=212.4))
    red = run(wrong, events=[screen, tap, check, log, warm], **facts)
    return record(store, red, run(device="moto", events=[screen, tap, CHECKED], scenario=words))


def text_of(store, batch):
    return " ".join(html.fromstring(page(store, batch)).body.text_content().split())


def test_the_page_shows_a_failure_with_its_source_log_and_conditions(store):
    text = text_of(store, recorded(store))
    assert "Expected$45,388 ObservedPay Sourcerequirements.md#R6" in text
    assert "only on pixel8" in text
    assert "memory 212 MB 41.0 °C" in text
    assert "Reason given at sealing: Pay" in text
    assert [f"line {at}." in text for at in (400, 499, 510, 600)] == [False, True, True, False]


def test_a_screenshot_is_embedded_once_and_nothing_is_fetched(store):
    tree = html.fromstring(page(store, recorded(store)))
    assert len(tree.xpath("//image")) == 1
    assert all(link.startswith(("#", "data:")) for link in tree.xpath("//@href | //@src"))


def test_a_page_is_made_of_whatever_evidence_is_left(store):
    batch = recorded(store)
    shutil.rmtree(store.blobs.folder)
    store.folder(batch.id).file_of(1).unlink()
    text = text_of(store, batch)
    assert "$45,388" in text
    assert "have been pruned" in text


def test_a_killed_batch_and_a_failed_preflight_say_so(store):
    batch = record(store, run(end=False), run(failure("STALE_BUILD"), device="moto"))
    store.folder(batch.id).append(PreflightChecked("build", Status.FAILED, "has 47", device="moto"))
    text = text_of(store, batch)
    assert "Incomplete: 1 of 2 planned runs ended." in text
    assert "buildfailed has 47" in text


@pytest.fixture
def chromium():
    options = webdriver.ChromeOptions()
    for argument in ("--headless", "--no-sandbox", "--window-size=1200,1000"):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(
        options, webdriver.ChromeService(shutil.which("chromedriver"))
    ) as browser:
        yield browser


@pytest.mark.browser
def test_in_chromium_text_stays_text_and_the_outline_is_on_the_target(store, chromium):
    chromium.get(write_page(store, recorded(store, MARKUP)).as_uri())

    def find(selector):
        return chromium.find_elements("css selector", selector)

    assert chromium.title.startswith("vibetest: The app is wrong")
    assert (find("img"), len(find("script")), find(".observed")[0].text) == ([], 1, MARKUP)
    assert len(find("#runs > details[open]")) == 1
    find("#grid a.passed")[0].click()
    assert len(find("#runs > details[open]")) == 2

    find(".steps .shot")[-1].click()
    outline = find("dialog[open] rect")[0].rect
    scrolled = chromium.execute_script("return scrollY")
    x, y = outline["x"] + outline["width"] / 2, outline["y"] - scrolled + outline["height"] / 2
    pixels = Image.open(io.BytesIO(chromium.get_screenshot_as_png())).convert("RGB")
    assert pixels.getpixel((x, y))[1] < 60
    assert pixels.getpixel((x, y + outline["height"]))[1] > 200
    assert chromium.get_log("browser") == []
