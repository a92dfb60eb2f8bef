import re
from pathlib import Path

import pytest

from bot.chat.views.help import HelpPage
from bot.features.setup.views.help import page
from bot.language.catalogs import words_in
from bot.routes import ROUTES
from bot.settings import Settings
from domain.core.model import limits
from scripts import machines
from tests.core.test_database_guards import GUARDS

ROOT = Path(__file__).parents[1]
DOCS = {
    path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}


def test_every_database_guard_is_listed():
    assert [name for name, _ in GUARDS if f"`{name}`" not in DOCS[machines.PAGE]] == []


def test_every_limit_is_listed_with_its_value():
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+)", DOCS[ROOT / "docs/limits.md"], re.MULTILINE)
    stated = {name: int(value.replace(",", "")) for name, value in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}


def test_every_setting_is_listed():
    running = DOCS[ROOT / "docs/running.md"]
    assert [name for name in Settings.model_fields if f"QUITS_{name.upper()}" not in running] == []


def test_every_command_is_in_the_manual_and_in_the_help():
    commands = {name for name in [*ROUTES.in_group, *ROUTES.in_private] if name.startswith("/")}
    in_help = " ".join(page(words_in("en"), ROUTES.help, number).text for number in HelpPage)
    assert commands - set(re.findall(r"/[a-z]+", " ".join(DOCS.values()))) == set()
    assert commands - set(re.findall(r"/[a-z]+", in_help)) == {
        "/start",
        "/help",
        "/mute",
        "/unmute",
    }


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", DOCS[path])
    assert [target for target in targets if not (path.parent / target).exists()] == []
