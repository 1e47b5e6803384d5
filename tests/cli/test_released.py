"""What release 739a16a wrote still opens whole. That commit wrote `fixtures/released`."""

import shutil

import pytest

from support import FIXTURES, check_json, cli


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(FIXTURES / "released", tmp_path / "project")


def test_its_settings_and_baseline_keep_the_gate_green(project):
    assert check_json(cwd=project) != []
    assert check_json("--baseline", "baseline.json", cwd=project) == []


def test_its_vendored_file_is_left_alone_and_updates(project):
    old, settings = ((project / name).read_text() for name in ("pkg/_splits.py", "pyproject.toml"))
    assert check_json("pkg/_splits.py", cwd=project) == []
    assert cli("vendor", "pkg/_splits.py", cwd=project).returncode == 0
    assert (project / "pkg/_splits.py").read_text() != old
    assert (project / "pyproject.toml").read_text() == settings
