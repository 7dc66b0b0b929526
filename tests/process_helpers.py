"""Helpers for tests that need a process of their own."""

import subprocess
import sys

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and resource limits")


def run_python(*arguments, **options):
    """Return the standard output of Python run with `arguments`, asserting that it succeeds."""
    result = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout
