import io
import re
import typing
from xml.etree import ElementTree

import docx
import openpyxl
import pytest

import regreport as rr
from regreport.document.blocks import Block
from regreport.render import formats
from tests.render import every_block
from tests.render.every_block import IN_TABLES, NAMES, PLACES, at, compiled, text_of, word_part
from tests.render.reports import BUILDERS, pdf_pages, rendered, report
from tests.support import POTATO_VALUES, X, close, line, random_frame


def squeezed(text):
    """Lines break anywhere, and TeX has its own tilde and circumflex."""
    return re.sub(r"\s", "", text).translate(str.maketrans("˜ˆ", "~^"))


@pytest.mark.parametrize("format", formats.DOCUMENTS)
def test_every_block_keeps_awkward_text_intact(format, tmp_path):
    pages = every_block.pages()
    assert {*map(type, pages.document.sections[0].blocks)} == {*typing.get_args(Block)}
    content, beside = formats.rendered(pages, format, "r")
    for name, file in {f"r.{format}": content, **beside}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(file)

    text = squeezed(text_of(tmp_path / f"r.{format}"))
    places = ["title", "subtitle", "byline", "callout", "advice"] if format == "xlsx" else PLACES
    expected = [*map(at, [*places, *IN_TABLES]), *(f"{n} cell {n}" for n in NAMES), "<i> =A1 $"]
    assert [words for words in expected if squeezed(words) not in text] == []
    assert ("-1234.5678" if format == "xlsx" else "−1,235") in text


def test_a_figure_keeps_awkward_text_intact():
    pages = every_block.pages()
    svg = formats.rendered(pages.only(pages.figures["names"]), "svg", "r").content
    assert set(NAMES) <= set(ElementTree.fromstring(svg).itertext())


@pytest.mark.parametrize("name", BUILDERS)
def test_every_table_of_a_report_reaches_markdown_and_excel(name):
    tables = report(name).tables
    assert len(re.findall(rb"^\*\*Table \d+", rendered(name, "md"), re.MULTILINE)) == len(tables)
    book = openpyxl.load_workbook(io.BytesIO(rendered(name, "xlsx")), read_only=True)
    assert book.sheetnames == ["Contents", "checks", *tables]


def test_word_has_real_tables_styles_and_equations():
    content, potatoes = rendered("potatoes", "docx"), report("potatoes")
    document, body = docx.Document(io.BytesIO(content)), word_part(content)
    styled = [(p.style.name.lower(), p.text) for p in document.paragraphs]
    assert [text for style, text in styled if style == "heading 1"][:2] == ["Summary", "Data"]
    assert any("caption" in style and "Estimated coefficients" in text for style, text in styled)
    assert len(document.inline_shapes) >= len(potatoes.figures)
    assert len(body.findall(".//{*}tblHeader")) >= len(potatoes.tables)
    assert any(table.cell(0, 1).text.strip() == "Estimate" for table in document.tables)
    assert body.findall(".//{*}oMath//{*}f")


def test_the_potato_report_opens_in_libreoffice(tmp_path):
    report("potatoes").save(tmp_path / "r.docx")
    text = text_of(tmp_path / "r.docx")
    assert all(words in text for words in ("0.9821", "Table 2.", "Figure 1.", "71,414", "Method"))
    assert any(page.images for page in pdf_pages((tmp_path / "r.pdf").read_bytes()))


@pytest.mark.parametrize("name", ["potatoes", "long names"])
def test_plain_pdflatex_compiles_a_report_within_its_margins(name, tmp_path):
    report(name).save(path := tmp_path / "my report.tex")
    assert "Normal quantile" in text_of(compiled(path, "pdflatex"))
    log = path.with_suffix(".log").read_text("latin-1")
    assert [w for w in re.findall(r"Overfull .hbox \(([\d.]+)pt", log) if float(w) > 3] == []


def test_fragments_need_only_booktabs_and_graphicx(tmp_path):
    potatoes = report("potatoes")
    potatoes.tables["coefficients"].save(tmp_path / "table.tex")
    potatoes.figures["residuals"].save(tmp_path / "figure.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        r"\input{table}\input{figure}\end{document}"
    )
    text = text_of(compiled(tmp_path / "paper.tex", "pdflatex"))
    assert all(words in text for words in ("Table 1: Estimated", "Figure 1: Residuals"))


def test_markdown_finds_its_figures(tmp_path):
    report("potatoes").save(tmp_path / "r.md")
    links = re.findall(r"!\[.*\]\((.+)\)", (tmp_path / "r.md").read_text("utf-8"))
    assert sorted(tmp_path / link for link in links) == sorted(tmp_path.glob("r-figures/*.svg"))
    assert len(links) == len(report("potatoes").figures)


def test_excel_holds_numbers_in_full_whatever_the_language():
    fit = rr.ols("y ~ .", line().assign(**{"=SUM(A1)": X % 3}))
    sheet = openpyxl.load_workbook(io.BytesIO(fit.report(lang="es").to_bytes("xlsx")))[
        "coefficients"
    ]
    close([sheet.cell(row, 2).value for row in (3, 4, 5)], fit.coefficients["estimate"], 1e-15)
    assert (sheet["A5"].value, sheet["A5"].data_type) == ("=SUM(A1)", "s")


def test_a_table_or_figure_alone(tmp_path):
    potatoes = report("potatoes")
    close(
        potatoes.tables["statistics"].frame().loc["R²", "Value"],
        POTATO_VALUES["degrees"][-1]["r_squared"],
        1e-8,
    )
    points = potatoes.figures["data"].frame().query("kind == 'points'")
    assert len(points) == 15
    for part in (potatoes.tables["vif"], potatoes.figures["data"]):
        starts = [part.to_bytes(format)[:4] for format in ("png", "pdf", "docx")]
        assert starts == [b"\x89PNG", b"%PDF", b"PK\x03\x04"]
        assert ElementTree.fromstring(part.to_bytes("svg")).tag.endswith("svg")
    with pytest.raises(rr.UsageError, match="Did you mean 'coefficients'"):
        potatoes.tables["coeficients"]


@pytest.mark.parametrize("format", ["docx", "xlsx", "tex", "md"])
def test_the_same_results_give_the_same_bytes(format, tmp_path, monkeypatch):
    def files(folder):
        (tmp_path / folder).mkdir()
        rr.Report(report("mean").results).save(tmp_path / folder / f"r.{format}")
        return {path.name: path.read_bytes() for path in (tmp_path / folder).rglob("*.*")}

    first = files("now")
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert files("later") == first


def test_a_workbooks_contents_say_whose_each_table_is():
    fits = {
        "Short": rr.ols("y ~ x0", random_frame(30, 2)),
        "Long": rr.ols("y ~ .", random_frame(30, 2)),
    }
    book = openpyxl.load_workbook(io.BytesIO(rr.report(fits).to_bytes("xlsx")))
    contents = dict(row[:2] for row in book.worksheets[0].values)
    assert contents["model-2-coefficients"].startswith("Long · Table")


def test_smaller_type_saves_a_second_panel():
    data = random_frame(4000, 2).assign(language=["English", "French", "Other", "Other"] * 1000)
    report = rr.ols("y ~ .", data).report(sections=["coefficients"])
    table = report.tables["coefficients"]
    written = table.to_bytes("tex").decode()
    assert written.count(r"\begin{tabular}") == 1
    assert "\\footnotesize\n" in written


def test_no_table_runs_off_a_page_of_latex(tmp_path):
    data = random_frame(800, 2).assign(site=[f"s{k:02}" for k in range(25)] * 32)
    rr.lasso("y ~ .", data).report().save(tmp_path / "r.tex")
    compiled(tmp_path / "r.tex", "pdflatex")
    assert b"Overfull \\vbox" not in (tmp_path / "r.log").read_bytes()
