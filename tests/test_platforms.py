"""What the README promises to run on, the locked packages cover."""

import re
import tomllib
from itertools import product
from pathlib import Path

import pytest
from packaging.markers import Marker
from packaging.specifiers import SpecifierSet
from packaging.tags import compatible_tags, cpython_tags, mac_platforms
from packaging.utils import parse_wheel_filename

from bot.database.connect import OLDEST_POSTGRESQL

ROOT = Path(__file__).parents[1]
LOCK = tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))
MINORS = [minor for minor in range(30) if f"3.{minor}" in SpecifierSet(LOCK["requires-python"])]
GLIBC_UP_TO_2_28 = ["1", "2010", "2014", *(f"_2_{minor}" for minor in range(29))]
PLATFORMS = {
    **{
        f"Linux {cpu}": ([f"manylinux{glibc}_{cpu}" for glibc in GLIBC_UP_TO_2_28], True)
        for cpu in ("x86_64", "aarch64")
    },
    **{
        f"macOS 11 {cpu}": (list(mac_platforms((11, 0), cpu)), False) for cpu in ("x86_64", "arm64")
    },
    "macOS 15 arm64": (list(mac_platforms((15, 0), "arm64")), True),
}


def installed_packages(reads_receipts):
    """By a plain `uv sync`, which leaves the other dependency groups out."""
    project = next(each for each in LOCK["package"] if each["name"] == "quits-bot")
    wanted = [*project["dependencies"], *project["dev-dependencies"]["dev"]]
    wanted += project["optional-dependencies"]["receipts"] if reads_receipts else []
    found = []
    for need in wanted:
        for package in LOCK["package"]:
            if package["name"] == need["name"] != "quits-bot":
                for extra in need.get("extra", []):
                    wanted += package["optional-dependencies"][extra]
                if package not in found:
                    found.append(package)
                    wanted += package.get("dependencies", [])
    return found


@pytest.mark.parametrize(("platforms", "reads_receipts"), PLATFORMS.values(), ids=PLATFORMS)
def test_every_python_that_uv_may_choose_has_a_wheel_of_every_package(platforms, reads_receipts):
    missing = []
    packages = installed_packages(reads_receipts)
    tags = {
        minor: {
            *cpython_tags((3, minor), [f"cp3{minor}"], platforms),
            *compatible_tags((3, minor), platforms=platforms),
        }
        for minor in MINORS
    }
    for (minor, usable), package in product(tags.items(), packages):
        markers = map(Marker, package.get("resolution-markers", ["python_full_version > '3'"]))
        if any(marker.evaluate({"python_full_version": f"3.{minor}.0"}) for marker in markers):
            names = [wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", [])]
            if not any(usable & parse_wheel_filename(name)[3] for name in names):
                missing.append((package["name"], minor))
    assert [each for each in missing if each[0] != "quits-bot"] == []


def test_the_pinned_python_is_the_images_and_the_docs_name_the_versions():
    pinned = (ROOT / ".python-version").read_text().strip()
    assert set(re.findall(r"FROM python:([\d.]+)", (ROOT / "Dockerfile").read_text())) == {pinned}
    assert int(pinned.removeprefix("3.")) in MINORS
    assert f"Python 3.{MINORS[0]} to 3.{MINORS[-1]}" in (ROOT / "README.md").read_text("utf-8")
    running = (ROOT / "docs/running.md").read_text("utf-8")
    assert re.findall(r"PostgreSQL (\d+) or later", running) == [str(OLDEST_POSTGRESQL)]
