import ast
import base64
import gettext
import json
import re
import string
from xml.etree import ElementTree

import pytest
from babel.messages.pofile import read_po
from msgspec.structs import replace

import regreport as rr
from regreport.api.reports import in_its_language
from regreport.language import CATALOGUES, LANGUAGES
from tests.render.reports import BUILDERS, html_text, pdf_text, report
from tests.support import POTATOES, ROOT, line

TRANSLATED = [code for code in LANGUAGES if code != "en"]
# Where each function has its message.
MARKERS = {"_": 0, "N_": 0, "ngettext": 0, "counted": 1}
ENGLISH = re.compile(r"\b(the|of|and|is|are|with|rows?|than|from|for|not|against)\b", re.IGNORECASE)


def catalogue(code):
    with (CATALOGUES / code / "LC_MESSAGES" / "regreport.po").open("rb") as file:
        return [message for message in read_po(file) if message.id]


def forms(texts):
    return [texts] if isinstance(texts, str) else list(texts)


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


def marked():
    sources = (ast.parse(path.read_text("utf-8")) for path in (ROOT / "regreport").rglob("*.py"))
    calls = [node for tree in sources for node in ast.walk(tree) if isinstance(node, ast.Call)]
    given = [c.args[MARKERS[c.func.id]] for c in calls if getattr(c.func, "id", "") in MARKERS]
    assert [ast.unparse(node) for node in given if isinstance(node, ast.JoinedStr)] == []
    return {node.value for node in given if isinstance(node, ast.Constant)}


def in_language(name, code):
    results = report(name).results
    style = type(results.style)(lang=code)
    return rr.Report(in_its_language(replace(results, style=style)))


def all_text(page):
    figures = [base64.b64decode(data) for data in re.findall(rb"base64,([^\"]+)", page)]
    words = [word for svg in figures for word in ElementTree.fromstring(svg).itertext()]
    alternatives = re.findall(r'(?:alt|aria-label)="([^"]*)"', page.decode())
    return " ".join([html_text(page), *words, *alternatives])


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_message_is_translated_and_compiled(code):
    messages = catalogue(code)
    known = {forms(message.id)[0] for message in messages}
    assert marked() ^ known == set(), "Run regreport/locale/update.sh"
    assert [m.id for m in messages if m.fuzzy or not all(forms(m.string))] == []
    compiled = gettext.translation("regreport", CATALOGUES, [code])
    for message in messages:
        found = (
            compiled.ngettext(*message.id, 2)
            if message.pluralizable
            else compiled.gettext(message.id)
        )
        assert found == forms(message.string)[-1], "Run regreport/locale/update.sh"


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_translation_has_the_values_of_its_message(code):
    for message in catalogue(code):
        wanted = set().union(*map(fields, forms(message.id)))
        assert all(fields(text) <= wanted for text in forms(message.string)), message.id
        assert fields(forms(message.string)[-1]) == fields(forms(message.id)[-1]), message.id


@pytest.mark.parametrize("name", [name for name in BUILDERS if "predictors" not in name])
def test_no_english_is_left_in_a_chinese_report(name):
    chinese = in_language(name, "zh")
    text = all_text(chinese.to_bytes("html")) + chinese.summary()
    assert [text[max(m.start() - 30, 0) : m.end() + 30] for m in ENGLISH.finditer(text)] == []


def test_spanish_has_its_own_terms_and_decimal_mark():
    text = all_text(in_language("potatoes", "es").to_bytes("html"))
    assert all(words in text for words in ("ínimos cuadrados", "ulticolinealidad", "0,9821"))
    assert re.findall(r"\d\.\d+", text.partition("SHA-256")[0]) == []
    assert not ENGLISH.search(text)


def test_a_chinese_pdf_has_chinese_in_its_figures():
    text = pdf_text(rr.ridge("y ~ x", line()).report(lang="zh").to_bytes("pdf"))
    assert all(words in text for words in ("岭回归", "正态分位数"))


def test_json_keys_codes_and_numbers_do_not_change():
    fit = rr.ols("yield ~ poly(rain, 8, raw=True)", POTATOES)
    english, spanish = (json.loads(fit.report(lang=c).to_bytes("json")) for c in ("en", "es"))
    worded = [[f.pop("message") for f in r["models"][0]["findings"]] for r in (english, spanish)]
    assert english["models"] == spanish["models"]
    assert worded[0] and not set(worded[0]) & set(worded[1])
    assert fit.findings[0].message == worded[0][0]


def test_stored_results_can_change_language(tmp_path):
    report("potatoes").save(tmp_path / "r.json")
    again = rr.load(tmp_path / "r.json", lang="es").to_bytes("html")
    assert again == in_language("potatoes", "es").to_bytes("html")
