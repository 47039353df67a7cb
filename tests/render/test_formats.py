import base64
import io
import json
import re
import subprocess
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pypdf
import pytest
from PIL import Image

import regreport as rr
from regreport.document.plots import Axis, Intervals, Plot
from regreport.render import figures
from regreport.results.model import Results
from tests.render.reports import AWKWARD, BUILDERS, html_text, pdf_pages, pdf_text, rendered, report
from tests.support import X, line, need, program, random_frame

SECTIONS = [
    "Summary",
    "Data",
    "Coefficients",
    "Fit",
    "Correlation and collinearity",
    "Residuals and influence",
    "Method",
]
LEAKS = re.compile(r"\b(nan|NaN|None|inf)\b|\[T\.|\(Intercept\)|−0\.0+(?!\d)|\{[a-z]+\}(?!\})")


@pytest.mark.parametrize("name", BUILDERS)
def test_a_report_leaks_nothing_and_renders_again_from_its_json(name):
    assert not LEAKS.search(html_text(rendered(name, "html")) + report(name).summary())
    json.loads(rendered(name, "json"), parse_constant=pytest.fail)
    again = rr.Report(Results.from_json(rendered(name, "json")))
    assert again.to_bytes("html") == rendered(name, "html")


def word_boxes(pdf):
    command = [program("pdftotext"), "-bbox", "-", "-"]
    boxes = subprocess.run(command, input=pdf, capture_output=True, check=True)
    return ElementTree.fromstring(boxes.stdout)


def test_each_part_of_a_figure_over_two_pages_has_its_caption():
    fit, captions = rr.ols("y ~ .", random_frame(50, 6)), set()
    for n_lines in (0, 250, 500, 750):
        report = fit.report(sections=["data"]).add("word " * n_lines + "end", after="title")
        words = " ".join(w.text for w in word_boxes(report.to_bytes("pdf")).findall(".//{*}word"))
        captions.add(tuple(re.findall(r"Figure 1[^.]*", words)))
    assert ("Figure 1", "Figure 1 (continued)") in captions
    assert captions <= {("Figure 1",), ("Figure 1", "Figure 1 (continued)")}


@pytest.mark.parametrize("font", ["Libertinus Serif", "DejaVu Sans Mono"])
@pytest.mark.parametrize("word", ["hound ", "HOG ", "жшю "])
def test_names_wider_than_they_seem_run_into_nothing(font, word, tmp_path):
    (tmp_path / "pdf").mkdir()
    style = f'{{% macro style() %}}#set text(font: "{font}"){{% endmacro %}}'
    (tmp_path / "pdf" / "blocks.typ").write_text(style)
    fits = {}
    for count in range(3, 18, 2):
        data = random_frame(30, 2).set_axis([word * count + "a", word * count + "b", "y"], axis=1)
        fits[str(count)] = rr.ols("y ~ .", data)
    pdf = rr.report(fits, sections=["coefficients"], templates=tmp_path).to_bytes("pdf")
    for page in word_boxes(pdf).findall(".//{*}page"):
        boxes = np.array(
            [[float(w.get(k)) for k in ("xMin", "yMin", "xMax", "yMax")] for w in page]
        )
        shared = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(
            boxes[:, None, :2], boxes[:, :2]
        )
        assert np.triu((shared > [1, 3]).all(axis=2), 1).sum() == 0


@pytest.mark.parametrize("name", BUILDERS)
def test_no_word_of_a_pdf_leaves_the_margins(name):
    words = word_boxes(rendered(name, "pdf")).findall(".//{*}word")
    width, height = pdf_pages(rendered(name, "pdf"))[0].mediabox[2:]
    assert min(float(word.get("xMin")) for word in words) > 55
    assert max(float(word.get("xMax")) for word in words) < width - 54
    assert max(float(word.get("yMax")) for word in words) < height - 25


def test_the_potato_pdf():
    reader = pypdf.PdfReader(io.BytesIO(rendered("potatoes", "pdf")))
    assert [item.title.partition(" ")[2] for item in reader.outline] == SECTIONS
    first, text = reader.pages[0].extract_text(), pdf_text(rendered("potatoes", "pdf"))
    assert all(words in first for words in ("fitted yield", "0.9821", "Checks", "Collinearity"))
    assert all(words in text for words in ("10⁻³⁹", "71,414", "0.977", "Normal quantile"))
    assert f"2 / {len(reader.pages)}" in reader.pages[1].extract_text()
    assert not any(page.images for page in reader.pages)


def test_the_abalone_summary_is_all_on_page_one():
    first = pdf_pages(rendered("abalone", "pdf"))[0].extract_text()
    assert all(words in first for words in ("4,177", "0.5379", "sex is I rather than F", "Passed"))


def test_paper_sizes():
    widths = [
        round(pdf_pages(rendered(n, "pdf"))[0].mediabox.width) for n in ("potatoes", "listing")
    ]
    assert widths == [595, 612]


def test_a_long_table_repeats_its_header():
    pages = [page.extract_text() for page in pdf_pages(rendered("210 predictors", "pdf"))]
    assert sum("Std. error" in page for page in pages) > 2


def test_awkward_names_stay_text_everywhere():
    page = rendered("awkward", "html")
    figures = [base64.b64decode(data) for data in re.findall(rb"base64,([^\"]+)", page)]
    figure_text = " ".join(" ".join(ElementTree.fromstring(svg).itertext()) for svg in figures)
    for text in (html_text(page), pdf_text(rendered("awkward", "pdf")), figure_text):
        assert [name for name in [*AWKWARD, "</td>", "g = ]"] if name not in text] == []
    assert b"<i>" not in page


def test_control_characters_reach_no_terminal_or_figure():
    fit = rr.ols("y ~ .", line().rename(columns={"x": "a\x1b[2J\nb\x00"}))
    assert "a [2J b" in str(fit)
    assert "a [2J b" in pdf_text(fit.report().to_bytes("pdf"))


def test_chinese_names_use_an_installed_font():
    fonts = subprocess.run([program("fc-list"), ":lang=zh"], capture_output=True, check=True).stdout
    need(fonts, "a Chinese font")
    assert "收入" in pdf_text(rr.ols("y ~ 收入", line(收入=X)).report().to_bytes("pdf"))


def test_a_glyph_that_no_font_has_is_an_error_that_names_a_font():
    with pytest.raises(rr.OutputError, match=r"No installed font has .* Install .*Noto"):
        rr.ols("y ~ x", line()).report(title="\U00018cd5\U000e0fff").to_bytes("pdf")


def test_figures_neither_follow_nor_change_the_users_settings():
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "axes.facecolor": "black"}):
        before = dict(matplotlib.rcParams.items())
        again = rr.Report(report("potatoes").results).to_bytes("html")
        assert dict(matplotlib.rcParams.items()) == before
    assert again == rendered("potatoes", "html")


def test_size_is_bounded_however_many_rows():
    large = rr.ols("y ~ .", random_frame(300_000, 2)).report()
    assert max(len(large.to_bytes(extension)) for extension in ("html", "json")) < 1_000_000


def test_a_lone_dot_reaches_the_pdf():
    pdf = report("potatoes").figures["contours"].to_bytes("pdf")
    page = subprocess.run(
        [program("pdftoppm"), "-png", "-"], input=pdf, capture_output=True, check=True
    )
    colours = np.array(Image.open(io.BytesIO(page.stdout)), int)
    assert (colours[..., 0] - colours[..., 2] > 100).any()


def test_a_figure_does_not_depend_on_those_drawn_before_it():
    for name in ("210 predictors", "lasso", "logit", "potatoes"):
        drawn = rendered(name, "html")
        figures._axes.cache_clear()
        again = rr.Report(report(name).results)
        for part in reversed(list(again.figures.values())):
            part.to_bytes("svg")
        assert again.to_bytes("html") == drawn


def test_a_shortened_label_of_wide_characters_loses_only_its_middle():
    label = "".join(map(chr, range(0x4E00, 0x4E28)))
    plot = Plot("", Axis(), Axis(label), [Intervals(["a"], [1], [0], [2])])
    drawn = "".join(re.findall("[\u4e00-\u9fff…]", figures.draw(plot, figures.WIDE).svg.decode()))
    start, _, end = drawn.partition("…")
    assert end and label.startswith(start) and label.endswith(end)
