import io
import re

import docx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import regreport as rr
from tests.render.every_block import compiled, text_of
from tests.render.reports import html_text, pdf_pages, pdf_text
from tests.support import command, line

TEXT_FORMATS = ["html", "tex", "md"]


@pytest.fixture(scope="module")
def fit():
    return rr.ols("y ~ x", line())


@pytest.fixture
def templates(tmp_path):
    def write(name, text):
        (tmp_path / "house" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "house" / name).write_text(text, "utf-8")
        return tmp_path / "house"

    return write


def test_a_letterhead_reaches_every_format_and_is_stored(fit, tmp_path):
    Image.new("RGB", (90, 30), "red").save(logo := tmp_path / "logo.jpg")
    report = fit.report(author="Acme", logo=logo, accent="navy", paper="letter")
    report.save(*(tmp_path / f"r.{format}" for format in [*TEXT_FORMATS, "pdf", "docx", "json"]))
    written = {format: (tmp_path / f"r.{format}").read_text("utf-8") for format in TEXT_FORMATS}
    assert all("Acme" in text and "logo" in text for text in written.values())
    assert "#000080" in written["html"] and "{000080}" in written["tex"]
    first = pdf_pages((tmp_path / "r.pdf").read_bytes())[0]
    assert "Acme" in first.extract_text() and len(first.images) == 1
    word = docx.Document(tmp_path / "r.docx")
    assert (word.core_properties.author, word.sections[0].page_width.inches) == ("Acme", 8.5)
    logo.unlink()
    assert rr.load(tmp_path / "r.json").to_bytes("html").decode() == written["html"]
    assert str(tmp_path) not in (tmp_path / "r.json").read_text("utf-8")


def test_the_lettering_of_an_svg_logo_reaches_the_pdf(fit, saved):
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 30"><text y="20">Acme</text></svg>'
    )
    [image] = pdf_pages(fit.report(logo=saved(svg, name="a.svg")).to_bytes("pdf"))[0].images
    assert image.image.convert("L").getextrema() == (0, 255)


@pytest.mark.parametrize(("digits", "slope"), [(2, " 0.98 "), (8, " 0.98333333 ")])
def test_digits(fit, digits, slope):
    assert slope in html_text(fit.report(digits=digits).to_bytes("html"))


def test_labels_and_units(fit):
    report = fit.report(labels={"y": "Height"}, units={"y": "cm", "x": "days"})
    assert list(report.tables["descriptives"].frame().index) == ["Height (cm)", "x (days)"]
    assert re.search(r"0\.983\scm", html_text(report.to_bytes("html")))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"accent": "red; } body { display: none"}, "accent is a colour"),
        ({"digits": 40}, "from 2 to 12"),
        ({"lang": "fr"}, "lang"),
        ({"logo": "absent.png"}, "Cannot read the image"),
        ({"logo": __file__}, "not a whole PNG"),
        ({"units": {"z": "kg"}}, "in no model"),
        ({"templates": "absent"}, "regreport templates"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_wrong_option_is_named(fit, options, words):
    with pytest.raises(rr.UsageError, match=words):
        fit.report(**options)


def test_the_users_own_content_goes_between_sections(fit, tmp_path):
    figure = Figure()
    figure.subplots().plot([1, 3, 2])
    report = (
        fit.report(omit=["fit"])
        .add("Dear <b>client</b>", after="title")
        .add(
            pd.DataFrame({"Site": ["N"], "Visits": [1200]}),
            after="fit",
            title="Sites",
            caption="Ours",
        )
        .add(figure, after="fit", caption="A sketch")
    )
    order = [
        "Dear <b>client</b>",
        "Summary",
        "Coefficients",
        "Sites",
        "1,200",
        "A sketch",
        "Method",
    ]
    pattern = ".*".join(order)
    assert re.search(pattern, pdf_text(report.to_bytes("pdf")), re.DOTALL)
    word = docx.Document(io.BytesIO(report.to_bytes("docx")))
    assert any("A sketch" in paragraph.text for paragraph in word.paragraphs)
    report.save(tmp_path / "r.json")
    assert rr.load(tmp_path / "r.json").to_bytes("html") == report.to_bytes("html")
    with pytest.raises(rr.UsageError, match="not dict"):
        report.add({})


def test_a_job_takes_a_style_and_additions(job, templates, saved, tmp_path):
    templates("md/blocks.md", "{% macro title() %}From {{ setup.author }}{% endmacro %}")
    saved("Site,Visits\nA,1\nB,2\nC,4\nTotal,7\n", name="sites.csv")
    top = """author = "Acme"
        lang = "es"
        templates = "house"
        units = { y = "cm" }
        add = [{ after = "data", table = "sites.csv", caption = "Visitas" }]"""
    rr.run(job(top, output=["out/r.md"]))
    text = (tmp_path / "out" / "r.md").read_text("utf-8")
    assert text.startswith("From Acme")
    assert all(
        words in text for words in ("\n| Site | Visits |\n", "| Total | 7 |", "y (cm)", "Resumen")
    )


def test_a_template_overrides_one_block_and_can_wrap_ours(fit, templates):
    macro = (
        "{% macro facts(block) %}<aside>{{ default.facts(block) }}{{ '<' }}</aside>{% endmacro %}"
    )
    page = fit.report(templates=templates("html/blocks.html", macro)).to_bytes("html")
    assert page.count(b"<aside>") == 1
    assert page.replace(b"<aside>", b"").replace(b"&lt;</aside>", b"") == fit.report().to_bytes(
        "html"
    )


def test_our_copied_templates_give_the_same_report(fit, tmp_path):
    assert command("templates", tmp_path / "t").exit_code == 0
    results = fit.report().results
    for format in [*TEXT_FORMATS, "pdf", "docx"]:
        own = rr.Report(results, templates=tmp_path / "t")
        assert own.to_bytes(format) == rr.Report(results).to_bytes(format)
    assert "may hold your changes" in command("templates", tmp_path / "t").stderr


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("html/blocks.html", "\n{% macro tabel(block) %}{% endmacro %}", "line 2.*mean 'table'"),
        ("html/blocks.html", "{% macro table(b) %}\n\n{{ b.nope }}{% endmacro %}", "line 3.*nope"),
        ("html/style.css", "\nh1{#a{color:red}}", "line 2: Missing end of comment"),
        ("html/page.html", "\n{% if %}", "line 2: Expected an expression"),
        ("html/page.html", "{{ cycler.__init__.__globals__ }}", "line 1.*unsafe"),
        ("pdf/blocks.typ", "{% macro style() %}\n#set txet(red)\n{% endmacro %}", "line 2.*txet"),
        (
            "pdf/blocks.typ",
            '{% macro style() %}\n#set text(font: "Lto"){% endmacro %}',
            "line 2.*lto",
        ),
        ("docx/blocks.xml", "{% macro title() %}\n<w:p></w:r>\n{% endmacro %}", "line 2.*XML"),
        ("tex/blocks.tex", "<% macro title() %>\n<< 1 / 0 >><% endmacro %>", "line 2: division"),
    ],
)
def test_a_mistake_in_a_template_has_its_file_and_line(fit, templates, name, text, words):
    with pytest.raises(rr.OutputError, match=f"{name}, (near )?{words}"):
        fit.report(templates=templates(name, text)).to_bytes(name.partition("/")[0])


def test_a_template_that_could_do_nothing_is_refused(fit, templates):
    folder = templates("tex/blocks.tex", "{% macro style() %}{% endmacro %}")
    with pytest.raises(rr.OutputError, match="starts as <% macro"):
        fit.report(templates=folder).to_bytes("tex")
    (folder / "tex" / "blocks.tex").write_text("é", "utf-16")
    with pytest.raises(rr.UsageError, match=r"blocks\.tex.*Save it as UTF-8"):
        fit.report(templates=folder)


def test_the_command_line_takes_one_table(fit, tmp_path):
    fit.report().save(stored := tmp_path / "r.json")
    assert "coefficients: Estimated" in command("render", stored, "--list").stdout
    command("render", stored, "--table", "coefficients", "--lang", "es", "-o", tmp_path / "t.md")
    assert "| x | 0,98" in (tmp_path / "t.md").read_text("utf-8")


def test_added_content_is_shown_as_it_was_given(fit):
    costs = pd.DataFrame({"Cost": [1234567.89, 0.003]}, index=[2021, 2022])
    report = fit.report().add(costs).add("Steps,\nin order:\n1. Sow\n2. Reap\n- rain\n- sun")
    text = report.to_bytes("md").decode()
    assert "| 2021 | 1,234,567.89 |\n| 2022 | 0.003 |" in text
    assert "Steps, in order:\n\n1\\. Sow\n\n2\\. Reap\n\n- rain\n- sun\n" in text


def test_a_jobs_table_keeps_its_codes_and_its_opening_reaches_the_index(job, saved, tmp_path):
    saved("Code;Country;Share\n007;NA;5%\n90210;US;7,5%\n", name="sites.csv")
    top = """by = "g"
        add = [{ after = "title", text = "Confidential" }, { table = "sites.csv" }]"""
    rr.run(job(top, line(g=["a/b", "c"] * 4), output=["r.md", "r.tex", "r.xlsx"]))
    assert "| 007 | NA | 5% |\n| 90210 | US | 7,5% |" in (tmp_path / "r" / "c.md").read_text(
        "utf-8"
    )
    assert all("Confidential" in text_of(tmp_path / name) for name in ("r.md", "r.xlsx"))
    assert "Confidential" in text_of(compiled(next((tmp_path / "r").glob("a*.tex")), "pdflatex"))


def test_a_png_of_16_bits_keeps_its_greys(fit, tmp_path):
    Image.fromarray(np.full((9, 9), 2**15, np.uint16)).save(tmp_path / "grey.png")
    [image] = pdf_pages(fit.report(logo=tmp_path / "grey.png").to_bytes("pdf"))[0].images
    assert image.image.convert("L").getextrema() == (128, 128)


def test_a_list_of_fonts_needs_only_one_of_them(fit, templates):
    style = '{% macro style() %}#set text(font: ("Lto", "DejaVu Sans Mono")){% endmacro %}'
    assert b"DejaVuSansMono" in fit.report(templates=templates("pdf/blocks.typ", style)).to_bytes(
        "pdf"
    )
