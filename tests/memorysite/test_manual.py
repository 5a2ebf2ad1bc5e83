import re

import pytest
from django.core.management import get_commands

from memorysite import config
from tenants import limits
from tests.manual import DOCS

README = DOCS.with_name("README.md")
PAGES = [README, *sorted(DOCS.glob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links(page):
    for target in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def test_it_has_every_setting_and_no_other():
    rows = re.findall(r"^\| `([A-Z_4]+)` \|", prose(DOCS / "configuration.md"), re.MULTILINE)
    assert sorted(rows) == sorted(config.variables())


def test_it_has_every_command():
    named = re.findall(r"`(\w+)[ `]", prose(DOCS / "commands.md"))
    ours = {name for name, app in get_commands().items() if (DOCS.parent / app).is_dir()}
    assert "importmemories" in ours
    assert ours <= set(named)


def test_it_has_every_limit():
    stated = re.findall(r"\d[\d,]*\d|\d", prose(DOCS / "limits.md").split("## Imported")[0])
    assert {f"{value:,}" for name, value in vars(limits).items() if name.isupper()} <= set(stated)


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {path for path, _ in links(README)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", prose(path).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], path
