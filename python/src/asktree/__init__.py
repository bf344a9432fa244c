"""Learn a small decision tree from few answers, with true statements about it. This package drives the command."""

from importlib.metadata import version
from typing import TYPE_CHECKING

from ._api import aaudit, acheck, aestimate, afill, alearn, audit, check, estimate, fill, fit, learn, load
from ._errors import AsktreeError, CommandError, InputError, OracleError
from ._results import AuditResult, CheckResult, EstimateResult, FillResult, FitResult, LearnResult
from ._rule import Rule
from ._statements import Certificate, Estimate, Finding, Promise

if TYPE_CHECKING:
    from ._estimator import OptimalTreeClassifier as OptimalTreeClassifier

__version__ = version("asktree")
__all__ = [
    "AsktreeError",
    "AuditResult",
    "Certificate",
    "CheckResult",
    "CommandError",
    "Estimate",
    "EstimateResult",
    "FillResult",
    "Finding",
    "FitResult",
    "InputError",
    "LearnResult",
    "OracleError",
    "Promise",
    "Rule",
    "aaudit",
    "acheck",
    "aestimate",
    "afill",
    "alearn",
    "audit",
    "check",
    "estimate",
    "fill",
    "fit",
    "learn",
    "load",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> type:
        # scikit-learn is optional, and slow to import.
        if name != "OptimalTreeClassifier":
            raise AttributeError(f"module 'asktree' has no attribute {name!r}")
        try:
            from ._estimator import OptimalTreeClassifier
        except ImportError as error:
            raise ImportError("OptimalTreeClassifier needs: pip install 'scikit-learn>=1.6'") from error
        return OptimalTreeClassifier
