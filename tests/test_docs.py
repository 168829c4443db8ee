"""The examples in the README and the manual run, and print what is shown."""

import doctest
import re
from pathlib import Path

import pytest

from tests.shell import shell
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_console(block):
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        outcome = shell(line)
        printed = outcome.out + outcome.err
        matches = doctest.OutputChecker().check_output(shown, printed, FLAGS)
        assert matches, f"$ {line}\nprinted:\n{printed}\nbut the page shows:\n{shown}"


def run_python(block, scope, page):
    test = doctest.DocTestParser().get_doctest(block, scope, page.name, str(page), 0)
    report = []
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert not outcome.failed, "".join(report)
    scope.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_print_what_the_page_shows(page, workspace):
    scope = {}
    for language, title, block in FENCE.findall(page.read_text()):
        if title:
            Path(title).write_text(block)
        elif language == "console":
            run_console(block)
        elif language == "pycon":
            run_python(block, scope, page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#\s]+)", FENCE.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []
