import pytest
from playwright.sync_api import sync_playwright

from tests.render.reports import rendered
from tests.support import program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.mark.parametrize("width", [1280, 360], ids=["desktop", "phone"])
@pytest.mark.parametrize("name", ["potatoes", "abalone", "awkward", "long names"])
def test_the_page_fits_and_needs_nothing_else(browser, name, width):
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(rendered(name, "html").decode())

    assert [url for url in requests if not url.startswith("data:")] == []
    assert page.locator("script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    targets = page.evaluate("[...document.querySelectorAll('nav a')].map(link => link.hash)")
    assert targets and all(page.locator(target).count() == 1 for target in targets)
    if width > 1000:
        scrolls = (
            "[...document.querySelectorAll('.scroll')].filter(e => e.scrollWidth > e.clientWidth)"
        )
        assert page.evaluate(f"{scrolls}.map(e => e.parentElement.id)") == []
    page.close()


def test_figures_line_up_on_the_decimal_point(browser):
    page = browser.new_page()
    page.set_content(rendered("potatoes", "html").decode())
    tails = (
        page.locator("[data-name=coefficients] table").first.locator("td:nth-child(2) span").all()
    )
    assert len(tails) == 9
    assert len({round(tail.bounding_box()["x"]) for tail in tails}) == 1
    page.close()
