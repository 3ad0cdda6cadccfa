"""Cost-aware planner/executor agents on LangGraph."""

from pathlib import Path as _Path

import lazy_loader as _lazy_loader

# In a checkout the bundled stages and gimmicks sit beside the package instead of inside it.
_root = _Path(__file__).parent.parent
if (_root / "pyproject.toml").is_file() and (_root / "stages").is_dir():
    __path__.append(str(_root))

# The names in __init__.pyi load on first use, so a command that needs no model starts quickly.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
