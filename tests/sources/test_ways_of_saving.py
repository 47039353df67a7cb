"""Two data sets, saved in every way that must not change a digit of the coefficients."""

import bz2
import csv
import gzip
import io
import lzma
import sqlite3
import zipfile
from contextlib import closing
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest

import regreport as rr
from tests.support import POTATOES, ROOT, shared


def text(table, sep=",", end="\n", number=str, **options):
    rows = [
        [number(v) if not isinstance(v, str) else v for v in row]
        for row in table.itertuples(index=False)
    ]
    out = io.StringIO()
    csv.writer(out, delimiter=sep, lineterminator=end, **options).writerows([table.columns, *rows])
    return out.getvalue()


def comma(value):
    return str(value).replace(".", ",")


def total(table):
    return ",".join(["Total", *(f"{table[name].sum():.4f}" for name in table.columns[1:])]) + "\n"


def zipped(content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("export/data.csv", content)
        archive.writestr("__MACOSX/._data.csv", "")
    return out.getvalue()


def missing(word):
    return lambda t: text(t) + ",".join(["x", *[word] * (t.shape[1] - 1)]) + "\n"


TEXTS = {
    "semicolons": lambda t: text(t, ";"),
    "tabs": lambda t: text(t, "\t"),
    "pipes": lambda t: text(t, "|"),
    "spaces": lambda t: text(t, " ").replace(" ", "   "),
    "aligned": lambda t: t.to_string(index=False, float_format=str),
    "row names": lambda t: t.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "decimal commas": lambda t: text(t, ";", number=comma),
    "quoted decimal commas": lambda t: text(t, number=comma),
    "percent": lambda t: text(t, number=lambda v: f"{Decimal(str(v)) * 100:,.2f}%"),
    "percent, in French": lambda t: text(
        t,
        ";",
        number=lambda v: f"{Decimal(str(v)) * 100:,.3f} %".replace(",", "\u202f").replace(".", ","),
    ),
    "dollars": lambda t: text(t, number=lambda v: f"${v:,}"),
    "euros": lambda t: text(t, ";", number=lambda v: f"{comma(v)}\xa0€"),
    "units": lambda t: text(t, number=lambda v: f"{v} kg"),
    **{e: lambda t, e=e: text(t).encode(e) for e in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "gbk": lambda t: ("各地区的观测数据，单位：毫米\n" + text(t.assign(name="北京市"))).encode(
        "gbk"
    ),
    **{repr(end): lambda t, end=end: text(t, end=end) for end in ("\r\n", "\r", "\r\r\n", "\n \n")},
    "title": lambda t: "Field trial, 2024\nExported: 2024-03-01\n\n" + text(t),
    "padded title": lambda t: "Field trial" + "," * (t.shape[1] - 1) + "\n" + text(t),
    "sep line": lambda t: "sep=;\n" + text(t, ";"),
    "notes": lambda t: text(t) + "\nSource: the field station\n* provisional, 2 of 3\n",
    "total": lambda t: text(t) + total(t),
    "total and note": lambda t: text(t) + total(t) + "Measured by the field station\n",
    "unlabelled total": lambda t: text(t) + total(t).removeprefix("Total"),
    "empty rows": lambda t: text(t, end="\n" + "," * (t.shape[1] - 1) + "\n"),
    "empty columns": lambda t: "," + text(t, end=",,\n,"),
    "padding": lambda t: " " + text(t, end=" \n ").replace(",", " , "),
    "padded quotes": lambda t: text(t, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "capitals": lambda t: text(t.rename(columns=str.upper)),
    **{f"missing {word}": missing(word) for word in ("NA", "N/A", ".", "?", "#N/A", "")},
    "gzip": lambda t: gzip.compress(text(t).encode()),
    "bz2": lambda t: bz2.compress(text(t).encode()),
    "xz": lambda t: lzma.compress(text(t).encode()),
    "zstd": lambda t: pa.compress(text(t).encode(), "zstd", asbytes=True),
    "zip": lambda t: zipped(text(t)),
}

FILES = {
    "xlsx": lambda t, path: t.to_excel(path, index=False, startrow=2, startcol=1),
    "parquet": lambda t, path: t.to_parquet(path),
    "feather": lambda t, path: t.to_feather(path),
    "dta": lambda t, path: t.to_stata(path, write_index=False, version=118),
    "old.dta": lambda t, path: t.assign(name="a").to_stata(path, write_index=False),
    "sav": lambda t, path: pyreadstat.write_sav(t, str(path)),
    "xpt": lambda t, path: pyreadstat.write_xport(t, str(path)),
    "jsonl": lambda t, path: t.to_json(path, orient="records", lines=True),
    "jsonl.gz": lambda t, path: t.to_json(path, orient="records", lines=True),
    "json": lambda t, path: t.to_json(path, orient="records"),
}

FRAMES = {
    "nullable": lambda t: t.convert_dtypes(),
    "pandas on Arrow": lambda t: t.convert_dtypes(dtype_backend="pyarrow"),
    "text": lambda t: t.astype(dict.fromkeys(t.select_dtypes(float), str)),
    "Arrow": pa.Table.from_pandas,
    "Polars": pl.from_pandas,
    "lazy Polars": lambda t: pl.from_pandas(t).lazy(),
}


@pytest.fixture(scope="module", params=["potatoes", "abalone"])
def case(request):
    path = POTATOES if request.param == "potatoes" else shared("abalone_mfi.csv")
    table = pd.read_csv(path)
    response = "yield" if request.param == "potatoes" else "rings"
    formula = f"{response} ~ {' + '.join(table.columns.drop(response))}"
    names = [f"año-{k}" for k in range(len(table))]
    table = pd.concat([pd.Series(names, name="name"), table], axis=1)
    expected = rr.ols(formula, path).coefficients["estimate"]

    def check(data, **options):
        fit = rr.ols(formula, data, **options)
        assert fit.n_obs == len(table)
        assert fit.coefficients["estimate"].to_dict() == expected.to_dict()
        return fit

    return table, check


@pytest.mark.parametrize("way", TEXTS)
def test_text(case, way, saved):
    table, check = case
    if "total" in way:
        table = table.assign(**dict.fromkeys(table.columns[1:].intersection(["sex"]), 0))
        content = TEXTS[way](table).replace(text(table), text(case[0])).replace(",0.0000", ",")
    else:
        content = TEXTS[way](table)
    assert check(saved(content)).n_dropped == way.startswith("missing")


@pytest.mark.parametrize("way", FILES)
def test_file(case, way, tmp_path):
    table, check = case
    FILES[way](table, path := tmp_path / f"data.{way}")
    check(path)


@pytest.mark.parametrize("way", FRAMES)
def test_frame(case, way):
    table, check = case
    check(FRAMES[way](table))


def test_sqlite(case, tmp_path):
    table, check = case
    with closing(sqlite3.connect(tmp_path / "data.db")) as connection:
        table.to_sql("trial", connection)
    check(f"sqlite:///{tmp_path}/data.db", query="SELECT * FROM trial")


def test_a_sas_data_set_written_by_r():
    fit = rr.ols("yield ~ rain", ROOT / "tests" / "data" / "potatoes.sas7bdat")
    assert fit.coefficients.equals(rr.ols("yield ~ rain", POTATOES).coefficients)
