"""The window's larger parts."""

from importlib import import_module
from pkgutil import iter_modules

from virgule.ui.feature import Feature

FEATURES: list[type[Feature]] = [
    import_module(f"{__name__}.{module.name}").FEATURE for module in iter_modules(__path__)
]
