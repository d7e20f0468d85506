"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / (name or page.name)
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def case(page):
    return pytest.param(page, id=page.name, marks=[pytest.mark.slow] * ("lab.sim" in "".join(examples(page))))


@pytest.mark.parametrize("page", [case(page) for page in PAGES if examples(page)])
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("builtins.input", lambda question: "the blue one")
    namespace = {}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), namespace)
    assert len(namespace) > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text())
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_source_names_only_pages_that_exist():
    sources = (path.read_text() for path in ROOT.glob("src/**/*.py"))
    named = {name for source in sources for name in re.findall(r"docs/[\w-]+\.\w+", source)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_reference_is_that_of_the_present_docstrings():
    builder = runpy.run_path(str(ROOT / "docs/build_reference.py"))
    assert builder["page"]() == builder["PAGE"].read_text(), "run `make reference`"
