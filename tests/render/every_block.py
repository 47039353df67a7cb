"""A document with every kind of block, each holding awkward text, and ways to read it back."""

import io
import subprocess
import zipfile
from xml.etree import ElementTree

import openpyxl
from markdown_it import MarkdownIt

from regreport.document import blocks, maths, plots
from regreport.document.text import Number
from regreport.render.pages import Pages
from tests.render.reports import html_text
from tests.support import program

NAMES = [
    "<b>", "$x$", "#let", "_a_", "5%", "{{ }}", "收入", "a|b", "\\input", "*c*", "[d](e)", "R&D",
    "~^", "--", "=1+1", "@ref", "`q`", "&amp;", "<< x >>",
]  # fmt: skip
TEXT = " ".join(NAMES)
PLACES = [
    "title", "subtitle", "byline", "section", "heading", "paragraph", "bullet", "term", "remark",
    "fact", "card", "callout", "advice", "legend",
]  # fmt: skip
IN_TABLES = ["caption", "note"]


def at(place):
    return f"{place} {TEXT}"


def pages():
    plot = plots.Plot(
        TEXT,
        plots.Axis("x"),
        plots.Axis(),
        [plots.Intervals(NAMES, *([float(k)] * len(NAMES) for k in (1, 0, 2)))],
    )
    rows = [[name, f"cell {name}", Number(-1234.5678)] for name in NAMES]
    content = [
        blocks.Heading(at("heading")),
        blocks.Paragraph(at("paragraph")),
        blocks.Bullets([at("bullet")]),
        blocks.Relation([at("term")], at("remark")),
        blocks.Equation(
            [maths.row(maths.hat("w"), "=", maths.fraction("1", maths.sub("λ", "j")))], "w"
        ),
        blocks.Facts([(at("fact"), Number(0.25))]),
        blocks.Card(
            at("card"), [blocks.Callout("warning", "Warning", at("callout"), at("advice"))]
        ),
        blocks.Table("cells", at("caption"), ["<i>", "=A1", "$"], rows, [at("note")]),
        blocks.Figure("names", at("legend"), [plot]),
    ]
    section = blocks.Section("all", at("section"), content)
    return Pages(blocks.Document(at("title"), at("subtitle"), at("byline"), [section]))


def text_of(path):
    """What a reader sees once a program of that format has opened the file."""
    match path.suffix:
        case ".html":
            return html_text(path.read_bytes())
        case ".md":
            page = MarkdownIt("commonmark").enable(["table", "strikethrough"])
            return html_text(b"<body>" + page.render(path.read_text("utf-8")).encode())
        case ".xlsx":
            cells = [
                cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row
            ]
            assert [cell for cell in cells if cell.data_type == "f"] == []
            return " ".join(str(cell.value) for cell in cells if cell.value is not None)
        case ".docx":
            return text_of(opened_in_libreoffice(path))
        case ".tex":
            return text_of(compiled(path, "xelatex"))
    command = [program("pdftotext"), "-raw", path, "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


def opened_in_libreoffice(path):
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", "pdf", path.name]
    subprocess.run(command, cwd=path.parent, capture_output=True, check=True)
    return path.with_suffix(".pdf")


def compiled(path, engine):
    command = [program(engine), "-interaction=nonstopmode", "-halt-on-error", path.name]
    run = subprocess.run(command, cwd=path.parent, capture_output=True)
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-1500:]
    return path.with_suffix(".pdf")


def word_part(content, name="document"):
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        return ElementTree.fromstring(package.read(f"word/{name}.xml"))
