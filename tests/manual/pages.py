"""The manual's pages, and the examples in them."""

import re

from tests.helpers import ROOT

PAGES = {path.stem: path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md")}
PAGES |= {"README": (ROOT / "README.md").read_text("utf-8")}
PAGES |= {"example": (ROOT / "config/example-plugin/README.md").read_text("utf-8")}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)
