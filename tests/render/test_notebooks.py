import nbclient
import nbformat
from playwright.sync_api import sync_playwright

from tests.render.test_browser import QUIET
from tests.support import POTATOES, program

CELLS = [
    f"import regreport as rr; fit = rr.ols('yield ~ rain', {str(POTATOES)!r}); fit",
    "report = fit.report(); report",
    "report.tables['anova']",
    "report.figures['residuals']",
]
HOST = "<h1>Mine</h1><h2>Too</h2><p class=note>Text</p><table><tr><td class=n>1</td></tr></table>"
STYLES = """[document.body, ...document.querySelectorAll('#host *')].map(element => {
    const style = getComputedStyle(element);
    return [...style].filter(k => !/height|block-size|origin|width|inline-size/.test(k))
        .map(k => style.getPropertyValue(k)).join();
})"""


def test_an_executed_notebook_shows_each_inline_and_keeps_its_own_style(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("JUPYTER_PLATFORM_DIRS", "1")
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS)])
    nbclient.execute(notebook, cwd=str(tmp_path))
    shown = [output["data"]["text/html"] for cell in notebook.cells for output in cell.outputs]
    assert len(shown) == len(CELLS)

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=program("chromium"), args=QUIET
        ).new_page()
        page.set_content(f"<div id=host>{HOST}</div>")
        before = page.evaluate(STYLES)
        page.set_content(f"<div id=host>{HOST}</div>" + "".join(shown))
        assert page.evaluate(STYLES) == before
        assert page.locator(".regreport").first.locator("tbody tr").count() == 2
        assert (
            page.frame_locator("iframe").locator("h1").inner_text() == "Regression of yield on rain"
        )
        assert (
            page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 2
        )
