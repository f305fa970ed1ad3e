import shutil
import subprocess

import pytest
from packaging.requirements import Requirement

from tests.support.paths import ROOT


@pytest.mark.parametrize(("target", "has_tools"), [("run", False), ("install", True)])
def test_running_needs_none_of_the_tools_for_development(tmp_path, target, has_tools):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    plan = subprocess.check_output(["make", "--dry-run", target], cwd=tmp_path, text=True)
    assert ("--editable .\n" in plan, "[dev]" in plan) == (True, has_tools)


def test_an_intel_mac_gets_a_cryptography_that_has_a_wheel_for_it():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if line.startswith("cryptography==")]
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    [[pin]] = [each.specifier for each in pins if not each.marker or each.marker.evaluate(mac)]
    assert int(pin.version.partition(".")[0]) < 49
