"""Progress bars."""

from joblib import delayed

from wpsvm_nb import config_context
from wpsvm_nb.utils.parallel import map_on_threads, run_parallel
from wpsvm_nb.utils.progress import track_progress


def test_config_context_disables_progress_in_threads(monkeypatch, capsys):
    monkeypatch.setattr("wpsvm_nb.utils.progress.PROGRESS_DELAY", 0)

    def run_loop(label):
        return list(track_progress(range(3), label))

    with config_context(progress=False):
        assert list(map_on_threads(run_loop, ["quiet"], 2)) == [[0, 1, 2]]
        assert list(run_parallel([delayed(run_loop)("quiet")], 2)) == [[0, 1, 2]]
    run_loop("shown")
    printed = capsys.readouterr().err
    assert "shown" in printed and "quiet" not in printed


def test_progress_bar_in_jupyter_is_displayed_and_cleared():
    from jupyter_client.manager import run_kernel

    code = """
from wpsvm_nb.utils import progress
progress.PROGRESS_DELAY = 0
list(progress.track_progress(range(3), "work"));
"""
    messages = []
    with run_kernel() as kernel:
        kernel.execute_interactive(code, output_hook=messages.append, timeout=120)
    assert not [message for message in messages if message["msg_type"] in ("stream", "error")]
    lines = [m["content"]["data"]["text/plain"] for m in messages if "display" in m["msg_type"]]
    assert lines[0].startswith("work") and lines[-1] == ""
