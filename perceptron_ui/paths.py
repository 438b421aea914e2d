"""The locations of the app's files."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# Holds app.py, pages/ and .streamlit/. It is inside the package in a wheel, else the checkout.
APP_DIRECTORY = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent
