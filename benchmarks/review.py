"""How `tagger review` scales: the first screen, a filter's first results, and the server's memory.

    python benchmarks/review.py [--items N] [--runs N]

It drives the `chromium` on PATH, on the synthetic databases of databases.py. A time ends when the cards have
been painted. The counts and charts follow, and are waited for outside the time. Memory is read from /proc.
"""

import re
import shutil
import statistics
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from databases import small_and_large
from playwright.sync_api import Page, sync_playwright

from measuring import report, reviewing

SMALL = 1_000
TARGET = 3
MEGABYTES = 300
FIRST_SCREEN = "the first screen"
FILTERS = ["joy", "joy AND (beach OR lake)", "anger AND rating<=2", "date:2019-07", "text:survey"]

#: Gives the milliseconds from the page's start, or from choosing a filter, until new cards are painted.
PAINTED = """(query) => new Promise((resolve) => {
  const start = query ? performance.now() : 0;
  const old = query && document.querySelector(".card");
  if (query) location.hash = new URLSearchParams({ q: query });
  const look = () => {
    const card = document.querySelector(".card");
    if (card && card !== old) setTimeout(() => resolve(performance.now() - start));
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
})"""


def settle(page: Page) -> None:
    page.wait_for_function(
        "() => ![...document.querySelectorAll('[aria-busy=true]')].some((n) => n.offsetParent)"
    )


def first_results(page: Page, address: str) -> dict[str, float]:
    """Each filter is chosen while the counts for the step before are still being made."""
    page.goto("about:blank")
    page.goto(address, wait_until="commit")
    times = {FIRST_SCREEN: page.evaluate(PAINTED, "")}
    times |= {query: page.evaluate(PAINTED, query) for query in FILTERS}
    page.goto("about:blank")
    # Counts take turns, so this one returns once the server is at rest.
    page.request.get(f"{address}facets?q=is:manual", timeout=0)
    return times


def counts_and_charts(page: Page, address: str) -> None:
    for what, view in [
        ("counts and trends of all", "tab=trends"),
        ("counts of nearly all", "q=joy+OR+NOT+dog"),
    ]:
        page.goto("about:blank")
        start = time.perf_counter()
        page.goto(f"{address}#{view}")
        page.locator("#status", has_text="item").wait_for()
        counted = time.perf_counter() - start
        settle(page)
        report(what, f"{counted:.1f} s, {time.perf_counter() - start:.1f} s")


def peak_megabytes(process: int) -> float:
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(kilobytes) * 1024 / 1e6


def measure(small: Path, large: Path, runs: int) -> None:
    with ExitStack() as stack:
        (few, _), (many, server) = (stack.enter_context(reviewing(path)) for path in (small, large))
        driver = stack.enter_context(sync_playwright())
        page = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        ).new_page()
        page.set_default_timeout(0)
        times: dict[tuple[str, str], list[float]] = defaultdict(list)
        for address in (few, many) * (runs + 1):
            for what, taken in first_results(page, address).items():
                times[what, address].append(taken)
        for what in (FIRST_SCREEN, *FILTERS):
            base, taken = (statistics.median(times[what, address][1:]) for address in (few, many))
            report(what, f"{taken:.0f} ms / {base:.0f} ms", taken / base, at_most=TARGET)
        counts_and_charts(page, many)
        peak = peak_megabytes(server)
        report("the server's peak memory", f"{peak:.0f} MB / {MEGABYTES} MB", peak / MEGABYTES, at_most=1)


def main() -> None:
    with small_and_large("Time `tagger review` in a browser.", SMALL) as (small, large, runs):
        measure(small, large, runs)


if __name__ == "__main__":
    main()
