"""The pages on the nonlinear analyses run, and say what they print."""

import re
import shutil


def test_the_papers_protocol_classes_the_five_subjects(run_doc, repository, tmp_path):
    shutil.copytree(repository / "examples/protocols", tmp_path / "examples/protocols")
    printed = run_doc(repository / "docs/abadi-2021.md", tmp_path)
    rows = [line.split(" | ") for line in re.findall(r"^\| \d \| (.*) \|$", printed, re.M)]
    classes = ["nonperiodic", "limit_cycle", "nonperiodic", "nonperiodic", "torus"]
    assert [row[4] for row in rows] == classes
    standardised = [float(row[7]) for row in rows]
    assert standardised[1] < standardised[4] < min(standardised[0], standardised[3])
    assert "Lowest to highest: 2 " in printed
    assert printed.count(": p = ") == 10


def test_the_methods_page(run_doc, repository, tmp_path):
    assert run_doc(repository / "docs/methods/nonlinear.md", tmp_path) == "0.74 0.001\n0.0\n"
