"""What a check returns."""

from typing import Literal

from regreport.results.findings import Finding

Outcome = Finding | Literal["passed", "not applicable"]
