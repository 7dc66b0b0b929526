"""The snapshot saved in the notebook matches the live panel."""

import re
from base64 import b64decode

from IPython.core.interactiveshell import InteractiveShell
from widget_helpers import X, Y

from wpsvm_nb import (
    WPSVM,
)
from wpsvm_nb.widgets import explore


def test_snapshot_updates_after_every_change(monkeypatch):
    published, shell = [], InteractiveShell.instance()
    monkeypatch.setattr(shell.display_pub, "publish", lambda data, **_: published.append(data))
    try:
        panel = explore(WPSVM(2), X, Y)
        panel._ipython_display_()
        panel.set(lam=7)
        panel.pi.value = 0.31
    finally:
        InteractiveShell.clear_instance()
    live, first, *_, last = published
    assert "WPSVM" not in str(live) and "lam=" not in first["text/html"]
    assert "lam=7" in last["text/plain"] and "π = 0.31" in last["text/html"]
    snapshot_svgs = [
        b64decode(text).decode() for text in re.findall('base64,(.*?)"', last["text/html"])
    ]
    assert snapshot_svgs == [canvas.svg for canvas in panel.canvases.values()]
