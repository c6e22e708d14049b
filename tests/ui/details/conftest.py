from tests.ui.pages.story import app, story  # noqa: F401
