"""Where the app's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries app.py, pages/, sql/ and sample_data/ inside the package; a checkout has them beside it.
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
