"""What release 739a16a wrote still opens whole. That commit wrote `fixtures/released`."""

import json
import shutil

import pytest

from support import FIXTURES, check_json, cli, write


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(FIXTURES / "released", tmp_path / "project")


def test_its_settings_and_baseline_still_hold(project):
    assert check_json(cwd=project) != []
    # What was a warning on the one call is a hazard now, and so the call has its note back.
    left = check_json("--baseline", "baseline.json", cwd=project)
    assert [(item["code"], item["location"]["row"]) for item in left] == [("SPL304", 15)]


def test_its_vendored_file_is_left_alone_and_updates(project):
    old, settings = ((project / name).read_text() for name in ("pkg/_splits.py", "pyproject.toml"))
    assert check_json("pkg/_splits.py", cwd=project) == []
    assert cli("vendor", "pkg/_splits.py", cwd=project).returncode == 0
    assert (project / "pkg/_splits.py").read_text() != old
    assert (project / "pyproject.toml").read_text() == settings


def test_a_code_that_is_gone_may_still_be_named(tmp_path):
    entry = {"path": "m.py", "code": "SPL230", "text": "f: x.chunk(2)", "count": 1}
    settings = (
        'ignore = ["SPL230"]\nper-file-ignores = { "m.py" = ["SPL230"] }\nbaseline = "b.json"'
    )
    files = {
        "m.py": "x = 1  # noqa: SPL230",
        "b.json": json.dumps({"version": 1, "findings": [entry]}),
    }
    write(tmp_path, {"pyproject.toml": f"[tool.split-lint]\n{settings}", **files})
    assert cli("check", cwd=tmp_path).returncode == 0
