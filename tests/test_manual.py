"""The manual's commands run, and its links lead somewhere."""

import re

import pytest

from nystkit import load_protocol
from nystkit.runner import read_group


def test_the_tutorial(run_doc, repository, tmp_path):
    printed = run_doc(repository / "docs/tutorial.md", tmp_path)
    assert "right-beating jerk, 3.5 hz" in printed.lower()
    assert (tmp_path / "first-look/sub-01_task-fixation.html").exists()
    rows = read_group(tmp_path / "results").measures.filter(
        analyser="clinical", measure="amplitude"
    )
    assert rows["value"].to_list() == pytest.approx([5, 5], rel=0.05)


def test_the_readme(run_doc, repository):
    assert re.search("nystagmus.*present", run_doc(repository / "README.md", repository))


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("methods/segmentation", "present jerk 3.0"),
        ("methods/nonlinear", "0.74 0.001"),
        ("simulator", r"3\.[45]\d* 3\.[45]"),
        ("datasets", r"\A\Z"),
        ("methods/csc-pct", r"\A\Z"),
    ],
)
def test_the_other_examples_run(run_doc, repository, tmp_path, page, printed):
    assert re.search(printed, run_doc(repository / f"docs/{page}.md", tmp_path))


def test_the_plugin_tutorial(run_doc, repository, tmp_path):
    run_doc(repository / "docs/plugins.md", tmp_path)
    assert len(list(tmp_path.glob("*/pyproject.toml"))) == 3


def test_the_protocol_in_the_specification(repository, tmp_path):
    page = (repository / "specs/protocol.md").read_text("utf-8")
    (tmp_path / "p.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    assert list(load_protocol(tmp_path / "p.toml").analysers) == ["foveation", "fourier"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere(repository):
    pages = [p for top in ("*.md", "docs/**/*.md", "specs/*.md") for p in repository.glob(top)]
    broken = []
    for page in pages:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert len(pages) > 20
    assert broken == []
