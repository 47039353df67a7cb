"""Libraries that only some users need."""

import importlib
from typing import Any

from regreport.errors import RegreportError


def require(module: str, extra: str, purpose: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise RegreportError(
            f"{purpose} needs the package {module}. Run: pip install 'regreport[{extra}]'"
        ) from None
