"""Plug-in estimators. Each file also works when copied alone."""

from .absolute_discount import AbsoluteDiscount
from .dirichlet import Dirichlet
from .fixed import Fixed
from .m_estimate import MEstimate
from .uniform import Uniform
from .witten_bell import WittenBell
from .zero_floor import ZeroFloor

__all__ = [
    "AbsoluteDiscount",
    "Dirichlet",
    "Fixed",
    "MEstimate",
    "Uniform",
    "WittenBell",
    "ZeroFloor",
]
