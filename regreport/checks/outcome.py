"""What every check shares: what it returns, and the evidence that a test needs."""

from typing import Literal

from regreport.results.findings import Finding

Outcome = Finding | Literal["passed", "not applicable"]

# A p-value. Several checks share the 10% of sound models that may draw a warning.
EVIDENCE = 0.01
