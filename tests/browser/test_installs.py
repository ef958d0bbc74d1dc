"""Installs that run away from the checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from benchmarks.serving import serving
from helpers import ROOT


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(
        ROOT,
        folder,
        dirs_exist_ok=True,
        ignore=shutil.ignore_patterns(".git", ".venv", "__pycache__", ".*_cache"),
    )
    identity = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "core.compression=0",
    ]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        subprocess.run(["git", *identity, *step], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_has_its_models_and_theme(repository, tmp_path, visit, source):
    target = f"git+{repository.as_uri()}"
    if source == "wheel":  # by way of the source distribution, which must be whole too
        build = [sys.executable, "-m", "build", "--no-isolation"]
        subprocess.run([*build, "-o", tmp_path, repository], check=True)
        (target,) = tmp_path.glob("*.whl")
        assert target.stat().st_size < 100e6
    site = tmp_path / "site"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site, target],
        check=True,
    )
    command, environment = site / "bin" / "earlyguess", {"PYTHONPATH": str(site)}
    guess = [command, "guess", "--model", "gdi", "--json"]
    answer = subprocess.run(
        guess,
        input=b"mir hei gseit",
        capture_output=True,
        cwd=tmp_path,
        env=os.environ | environment,
    )
    assert json.loads(answer.stdout)["label"] == "BE"
    assert list((site / "earlyguess_core").rglob("kernels.*.pyc")), (
        "it was not this install that ran"
    )
    with serving([command, "app"], cwd=tmp_path, environment=environment) as server:
        page = visit(server.url)
        page.get_by_test_id("eg-input").fill("mir hei geschter viu z lang gwartet ")
        expect(page.get_by_test_id("eg-verdict")).to_contain_text("Bern")
        expect(page.get_by_test_id("eg-map")).to_be_visible()
        expect(page.locator(".play")).to_have_css("background-color", "rgb(79, 70, 229)")
        expect(visit(f"{server.url}/Rules").locator(".eg-lead")).to_contain_text("Swiss German")
