"""Libraries that only some users need."""

import importlib
from typing import Any

from regreport.errors import RegreportError


def require(module: str, extra: str, purpose: str, package: str = "") -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise RegreportError(
            f"{purpose} needs the package {package or module}. Run: pip install "
            f"'regreport[{extra}]'"
        ) from None
