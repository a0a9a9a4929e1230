"""The report in a real browser, opened from disk."""

import shutil

import pytest
from PIL import Image

from tagger.export.report import write_report
from tagger.export.report.arcs import Arc
from tagger.export.report.folder import ReportFolder
from tests.stored import EMOTIONS, label, photo, text

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

HOSTILE = "</script><script>document.title='run'</script><img src=x onerror=alert(1)>\"'{{ 7*7 }}<!--"
ARC = Arc("ekman", {"joy": [0.8, 0.1, 0], "fear": [0, 0.2, 0.6]}, ["Glad at first", "Then less", "Afraid"])


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a report of the annotations. Any error, or request beyond its folder, fails the test."""
    context = browser.new_context()
    folder, trouble = tmp_path / "report", []

    def run(annotations, **options):
        options = {"emotions": {"ekman": EMOTIONS}, "arcs": {}} | options
        write_report(annotations, ReportFolder(folder), **options)
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith(folder.as_uri()) or trouble.append(request.url)
        )
        page.goto((folder / "index.html").as_uri())
        return page

    yield run
    context.close()
    assert trouble == []


@pytest.fixture
def page(visit, tmp_path):
    Image.new("RGB", (90, 60), "teal").save(tmp_path / "rex.png")
    annotations = [
        text(
            tmp_path / "walk.txt",
            "😀😀 A happy walk by the lake",
            label("joy", 0.6, "happy"),
            label("lake", 0.9, "lake"),
        ),
        text(
            tmp_path / "story.txt", "Glad in the café, then afraid", label("joy", 0.8, "Glad"), label("fear")
        ),
        photo(tmp_path / "rex.png", label("dog", 0.7, "puppy"), title="Rex 😀", description="Our puppy"),
        photo(tmp_path / "gone.jpg"),
    ]
    return visit(annotations, arcs={1: ARC})


def expect_cards(page, *names):
    expect(page.locator(".card h3")).to_have_text(list(names))


def test_shows_charts_thumbnails_and_evidence(page):
    expect(page.locator("#emotions li").first).to_have_text("joy 2 50%")
    expect(page.locator("#tags .name")).to_have_text(["lake", "dog"])
    expect(page.locator(".card mark")).to_have_text(["happy", "lake", "Glad", "puppy"])
    expect(page.locator(".card img")).to_have_js_property("naturalWidth", 90)
    expect(page.locator(".card").last).to_contain_text("No preview")


def test_filters_combine_rank_and_survive_a_reload(page):
    page.locator("#emotions").get_by_role("button", name="joy").click()
    expect_cards(page, "story.txt", "walk.txt")
    page.get_by_label("Filter by any label").select_option(label="lake (1)")
    page.reload()
    expect_cards(page, "walk.txt")
    expect(page.get_by_role("status")).to_have_text("1 of 4 items")
    page.get_by_role("button", name="Photos").click()
    page.get_by_role("button", name="Clear the filters").click()
    page.get_by_role("button", name="Untagged").click()
    expect_cards(page, "gone.jpg")


@pytest.mark.parametrize(("words", "name"), [("CAFE glad", "story.txt"), ("animals", "rex.png")])
def test_search(page, words, name):
    page.get_by_role("searchbox").fill(words)
    expect_cards(page, name)


def test_works_by_keyboard_alone(page):
    keys, focused = page.keyboard, page.locator(":focus")
    keys.press("Tab")
    keys.press("Tab")
    keys.press("Enter")
    expect(focused).to_have_attribute("aria-pressed", "true")
    keys.press("/")
    keys.type("afraid")
    expect_cards(page, "story.txt")
    for _ in range(6):
        keys.press("Tab")
    expect(focused).to_have_text("story.txt")
    keys.press("Enter")
    expect(page.locator("dialog blockquote")).to_have_text("Glad at first")
    keys.press("Tab")
    keys.press("End")
    expect(page.locator("dialog blockquote")).to_have_text("Afraid")
    keys.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(focused).to_have_text("story.txt")


def test_the_viewer_steps_through_the_matches(page):
    page.get_by_role("button", name="story.txt").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("dialog dd")).to_have_text(["Rex 😀", "Our puppy"])
    page.get_by_role("dialog").get_by_role("button", name="dog").click()
    expect_cards(page, "rex.png")


def test_users_text_stays_text_and_fits_a_phone(visit):
    annotations = [
        text("/a/<b>.txt", HOSTILE, label(HOSTILE, 0.5, "<script>"), record=HOSTILE),
        photo("/a/" + "w" * 200, label("constructor", vocabulary="ekman"), title=HOSTILE),
    ]
    page = visit(annotations, title=HOSTILE, expression=HOSTILE)
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.title() == HOSTILE
    for selector in ("h1", ".scope code", "#tags .name", ".card.text .words", ".card.image .words"):
        expect(page.locator(selector)).to_have_text(HOSTILE)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.locator(".open").first.click()
    expect(page.locator("dialog .words")).to_have_text(HOSTILE)
    assert page.evaluate("document.getElementById('details').scrollWidth") == 320
    assert (page.locator("script").count(), page.locator("img, b").count()) == (2, 0)


def test_follows_the_systems_colour_scheme(page):
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 244, 238)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 21, 24)")


def test_a_large_collection_builds_only_the_cards_in_reach(visit):
    page = visit(
        [text("/rows.csv", f"Row {n}.", label(EMOTIONS[n % 6]), record=str(n)) for n in range(10_000)]
    )
    expect(page.locator(".card")).to_have_count(60)
    page.locator("footer").scroll_into_view_if_needed()
    expect(page.locator(".card")).to_have_count(120)
    page.get_by_role("searchbox").fill("9999.")
    expect_cards(page, "rows.csv · 9999")


def test_an_empty_collection(visit):
    page = visit([], emotions={})
    expect(page.get_by_role("status")).to_have_text("0 items")
    expect(page.get_by_text("Nothing here matches.")).to_be_visible()
