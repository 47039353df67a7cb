"""The files that a folder or a pattern stands for."""

from __future__ import annotations

import glob
import os
import re
from pathlib import Path
from urllib.parse import unquote

from regreport.errors import DataError, listing

_TABLE = re.compile(
    r".*\.(csv|tsv|parquet|pq|feather|arrow|jsonl|ndjson|xlsx|xls|dta|sav|sas7bdat|xpt)(\.(gz|bz2|xz|zst|zip))?",
    re.IGNORECASE,
)


def members(given: str) -> tuple[Path, list[Path]] | None:
    """The folder that they are in, and the files in order; or None for the path of one file."""
    path = Path(given).expanduser().absolute()
    if os.path.isdir(path):
        root, found = path, [p for p in path.rglob("*") if _TABLE.fullmatch(p.name)]
    elif re.search(r"[*?]", given) and not os.path.exists(path):
        root = next(parent for parent in path.parents if not re.search(r"[*?]", str(parent)))
        found = [*map(Path, glob.glob(str(path).replace("[", "[[]"), recursive=True))]
    else:
        return None
    # Writers leave markers, checksums and locks beside the data.
    files = [
        p
        for p in found
        if p.is_file()
        and not any(n[0] in "._~" and "=" not in n for n in p.relative_to(root).parts)
    ]
    if not files:
        raise DataError(
            f"{given} has no files of data. Check the path, or give a pattern such as *.txt."
        )
    kinds = sorted({match[1].lower() for p in files if (match := _TABLE.fullmatch(p.name))})
    if root == path and len(kinds) > 1:
        raise DataError(
            f"{given} has files of several kinds ({listing(kinds)}). Give a pattern, such as "
            f"*.{kinds[0]}."
        )
    return root, sorted(files, key=_in_natural_order)


def constants(root: Path, file: Path) -> dict[str, str]:
    """The columns that folders such as year=2024 give to the rows under them."""
    pairs = (name.split("=", 1) for name in file.relative_to(root).parts[:-1] if "=" in name)
    return {
        unquote(key): unquote(value).replace("__HIVE_DEFAULT_PARTITION__", "")
        for key, value in pairs
    }


def _in_natural_order(path: Path) -> list[str]:
    """So that part-2 comes before part-10."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(24), name) for name in path.parts]
