"""The explorers in a real JupyterLab, served on loopback. Run with `pytest -m browser`."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.browser

SETUP = """
import time
import numpy as np
from wpsvm_nb import PSVM, WPSVM, KernelWPSVM, SparseWPSVM, StructuredMSVM
from wpsvm_nb.datasets import load_wdbc, make_model, make_toy
from wpsvm_nb.widgets import explore

LONG_NAME = "questionnaire_section_b_item_{}_at_the_second_visit"
NAMES = ["年龄", "रक्तचाप", "น้ำหนัก", "<u>radius</u>", "$a_b$", *map(LONG_NAME.format, (11, 12))]
X, y = load_wdbc()
X = X.iloc[:, :7].set_axis(NAMES, axis=1).rename(index="patient {}".format)
y = np.where(y == "benign", "良性", "ร้ายแรง")
explore(WPSVM(2), X, y).still();
"""
DIRECTORY_VARIABLES = [
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "JUPYTER_RUNTIME_DIR",
    "IPYTHONDIR",
]


@pytest.fixture(scope="module")
def lab_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def server(lab_directory):
    """Yield the URL and token of a JupyterLab server isolated from the user's settings."""
    kernel = {"name": "python3", "display_name": "python3", "language": "python"}
    cells = [nbformat.v4.new_code_cell()]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, lab_directory / "panel.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as free_socket:
        host, port = free_socket.getsockname()
    token = secrets.token_hex()
    environment = {name: str(lab_directory / f".{name}") for name in DIRECTORY_VARIABLES} | {
        "JUPYTER_TOKEN": token
    }
    options = [
        *("--no-browser", "--allow-root", f"--ip={host}", f"--port={port}", "--log-level=ERROR"),
        *("--expose-app-in-browser", "--ServerApp.port_retries=0", "--LabApp.news_url=None"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    settings = (
        lab_directory / ".JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    )
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    (page := lab_directory / ".JUPYTER_CONFIG_DIR/labconfig").mkdir()
    (page / "page_config.json").write_text('{"buildCheck": false, "buildAvailable": false}')
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=lab_directory, env=os.environ | environment) as process:
        try:
            for _ in range(600):
                assert process.poll() is None, "JupyterLab stopped"
                with suppress(ConnectionError), socket.create_connection((host, port)):
                    break
                time.sleep(0.1)
            yield f"http://{host}:{port}/", token
        finally:
            process.terminate()


class LabPage:
    """The page object of a one-cell notebook in JupyterLab."""

    def __init__(self, page):
        self.page, self.panel = page, page.locator(".wpsvm")
        self.output = page.locator(".jp-Notebook .jp-OutputArea").first

    def evaluate_script(self, script, argument=None):
        preamble = "const notebook = jupyterapp.shell.currentWidget;"
        return self.page.evaluate(f"async argument => {{ {preamble} {script} }}", argument)

    def execute_command(self, name, **arguments):
        self.page.evaluate(
            "async a => { await jupyterapp.commands.execute(...a) }", [name, arguments]
        )

    def wait_until_idle(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.status == 'idle'", timeout=120_000)

    def run_cell(self, code):
        self.evaluate_script(
            "notebook.content.widgets[0].model.sharedModel.setSource(argument)", code
        )
        self.execute_command("notebook:run-all-cells")
        expect(self.output.locator("[data-mime-type$=stderr]")).to_have_count(0)

    def open_explorer(self, code):
        self.run_cell(code)
        expect(self.panel.locator(".wpsvm-plot svg").first).to_be_visible()
        return self.panel

    def locate_control(self, label):
        slider = self.panel.locator(".widget-slider").filter(
            has=self.page.get_by_text(label, exact=True)
        )
        return slider.locator("..").locator("input[type=text]"), slider.locator(".noUi-handle")

    def enter_value(self, label, text):
        text_box, _ = self.locate_control(label)
        text_box.fill(text)
        text_box.press("Enter")

    def select_tab(self, name):
        self.panel.get_by_role("tab", name=name).click()

    def locate_button(self, name):
        return self.panel.get_by_role("button", name=name)


@pytest.fixture(scope="module")
def lab(server):
    (address, token), chromium = server, shutil.which("chromium")
    assert chromium, "These tests need `chromium` on PATH."
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"{address}lab/tree/panel.ipynb?token={token}", timeout=120_000)
        lab = LabPage(page)
        lab.wait_until_idle()
        lab.run_cell(SETUP)
        yield lab


CLIPPED_LABELS_JS = """panel =>
[...panel.querySelectorAll('.wpsvm-plot svg[role]')].flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  return [...svg.querySelectorAll('text')].filter(text => {
    const box = text.getBoundingClientRect();
    const aside = box.left < frame.left || box.right > frame.right;
    return box.width && (aside || box.bottom > frame.bottom + 1);
  }).map(text => text.textContent)})"""


@pytest.mark.parametrize(("theme", "foreground"), [("Dark", 1), ("Light", 0)])
def test_labels_are_unclipped_distinct_and_legible_in_both_themes(lab, theme, foreground):
    lab.execute_command("apputils:change-theme", theme=f"JupyterLab {theme}")
    expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
    panel = lab.open_explorer("explore(WPSVM(2), X, y)")
    loadings = panel.locator(".wpsvm-plot", has_text="loading × SD")
    labels = loadings.locator("text").all_text_contents()
    assert {"年龄", "रक्तचाप", "น้ำหนัก", "<u>radius</u>", "$a_b$"} <= set(labels)
    assert len({label for label in labels if label.startswith("quest")}) == 2
    assert panel.evaluate(CLIPPED_LABELS_JS) == []
    fill = loadings.get_by_text("年龄").evaluate("text => getComputedStyle(text).fill")
    assert fill.startswith(f"color(srgb {foreground} {foreground} {foreground}")
    expect(lab.page.locator(".wpsvm-snapshot")).to_be_hidden()


def test_caption_explains_unreported_intervals(lab):
    panel = lab.open_explorer("explore(WPSVM(1, shrinkage=0.5), X, y)")
    expect(panel.get_by_text("× no intervals: shrinkage")).to_be_visible()


def test_hover_shows_row_label(lab):
    point = (
        lab.open_explorer("explore(WPSVM(2), X, y)")
        .locator(".wpsvm-row", has_text="patient 212")
        .first
    )
    expect(point.locator("text")).to_be_hidden()
    point.locator("circle").hover()
    expect(point.locator("text")).to_be_visible()


def test_response_and_summary_tabs_fit_the_viewport(lab):
    panel = lab.open_explorer("explore(WPSVM(2), X.iloc[:, :5], y)")
    lab.select_tab("Response")
    expect(panel.get_by_text("probability of 良性")).to_be_visible()
    assert panel.locator(".wpsvm-plot:visible").bounding_box()["width"] > 700
    lab.select_tab("Summary")
    expect(panel.locator("caption").first).to_be_visible()
    summary = panel.locator(".wpsvm-summary")
    right_edge = summary.evaluate("box => box.getBoundingClientRect().right")
    table_edges = summary.locator("table").evaluate_all(
        "all => all.map(t => t.getBoundingClientRect().right)"
    )
    assert len(table_edges) > 2 and max(table_edges) <= right_edge <= 1280


def test_controls_refit_and_revert_on_failure(lab):
    panel = lab.open_explorer("explore(WPSVM(2), X, y)")
    plot, rates = panel.locator(".wpsvm-plot").first, panel.locator(".rates")
    before, initial_rates = plot.inner_html(), rates.text_content()
    lab.locate_control("boundary at π")[1].press("End")
    expect(rates).not_to_have_text(initial_rates)
    assert plot.inner_html() != before
    lab.locate_control("λ")[1].press("PageDown")
    expect(panel.locator("code")).to_contain_text("lam=")
    lab.enter_value("λ", "20,000,000")
    expect(panel.locator("code")).to_contain_text("lam=20000000)")
    expect(lab.locate_control("λ")[1]).to_have_attribute("aria-valuenow", "7.3")
    lab.locate_control("π grid")[1].press("Home")
    expect(panel.locator(".failed")).to_contain_text("only 1 direction")
    expect(lab.locate_control("π grid")[0]).to_have_value("20")
    expect(lab.locate_control("π grid")[1]).to_have_attribute("aria-valuenow", "20.0")


def test_penalty_slider_updates_selected_terms(lab):
    panel = lab.open_explorer("explore(SparseWPSVM(keep=['<u>radius</u>']), X, y)")
    expect(panel.get_by_text("The fit uses")).to_contain_text("年龄")
    assert panel.evaluate(CLIPPED_LABELS_JS) == []
    lab.locate_control("penalty")[1].press("End")
    expect(panel.get_by_text("The fit uses")).to_contain_text("1 of 7 terms: <u>radius</u>")
    expect(panel.get_by_text("penalty (dashed: 1)")).to_be_visible()


def test_data_tab_changes_method_and_response(lab):
    panel = lab.open_explorer("explore(WPSVM(2), X, y)")
    lab.select_tab("Data")
    panel.get_by_label("method").select_option(label="PSVM (regression)")
    panel.get_by_label("response").select_option(label="年龄")
    lab.locate_button("Fit these").click()
    expect(panel.locator("code")).to_have_text("PSVM().fit(X.drop(columns=['年龄']), X['年龄'])")
    expect(panel.locator(".wpsvm-plot").first.get_by_text("年龄")).to_be_visible()


def test_sweep_runs_once_becomes_stale_and_can_be_stopped(lab):
    panel = lab.open_explorer("""
class CountingWPSVM(WPSVM):
    fit_count = 0

    def fit(self, *args, **kwargs):
        CountingWPSVM.fit_count += 1
        time.sleep(20 * (self.lam == 13))
        return super().fit(*args, **kwargs)

explore(CountingWPSVM(2), X, y)""")
    lab.select_tab("Sweep")
    panel.get_by_label("y axis", exact=True).select_option(label="nothing")
    expect(panel.get_by_label("values").last).to_be_disabled()
    expect(panel.get_by_label("y axis", exact=True)).to_have_value("nothing")
    expect(panel.get_by_label("hold out")).to_have_value("a quarter of the rows")
    panel.get_by_label("values").first.fill("1,000")
    lab.locate_button("Run").dblclick()
    lab.locate_button("Use the best").click()
    expect(panel.locator("code")).to_contain_text("lam=1000)")
    lab.enter_value("π grid", "7")
    expect(panel.get_by_text("Out of date")).to_be_visible()
    expect(panel.locator(".wpsvm-plot.stale")).to_be_visible()
    panel.get_by_label("values").first.fill("1, 2, 13, 100")
    panel.get_by_label("hold out").select_option(label="each of 5 folds")
    lab.locate_button("Run").click()
    expect(panel.get_by_text("Running: 2 of 4")).to_be_visible()
    lab.locate_button("Stop").click()
    expect(panel.get_by_text("Stopped after 2 of 4")).to_be_visible(timeout=10_000)
    expect(lab.locate_button("Use the best")).to_be_enabled()
    # The initial fit, one sweep cell, the best cell, the π grid change, and 2 × 5 folds + 1.
    lab.run_cell("CountingWPSVM.fit_count")
    expect(lab.output.locator(".jp-OutputArea-output")).to_have_text("15")


def test_finished_progress_bar_leaves_no_output(lab):
    lab.evaluate_script("notebook.content.widgets[0].model.outputs.clear()")
    lab.run_cell("""
from wpsvm_nb.utils.progress import track_progress
for _ in track_progress(range(25), "waiting"):
    time.sleep(0.1)""")
    expect(lab.output.locator(".jp-OutputArea-child")).to_have_count(1)
    expect(lab.output).to_have_text("")


def test_snapshot_persists_after_kernel_restart_and_reload(lab, lab_directory):
    panel = lab.open_explorer(
        "explore(KernelWPSVM(2), *make_model('V', n=200, p=3, random_state=0)[:2])"
    )
    lab.enter_value("basis size", "17")
    expect(panel.locator("code")).to_contain_text("n_basis=17")
    expect(lab.locate_control("λ")[0]).to_have_value("50")
    snapshot, code = lab.page.locator(".wpsvm-snapshot"), panel.locator("code").text_content()
    expect(snapshot.locator("code")).to_have_text(code)
    expect(panel.get_by_text("The page was reloaded")).to_be_hidden()
    count = panel.locator(".wpsvm-plot:visible").count()
    lab.execute_command("docmanager:save")
    saved = json.loads((lab_directory / "panel.ipynb").read_text())["cells"][0]["outputs"]
    assert "".join(saved[-1]["data"]["text/plain"]) == code and "WPSVM" not in str(saved[0])

    lab.evaluate_script("await notebook.sessionContext.restartKernel()")
    expect(snapshot).to_be_visible()
    expect(panel).to_be_hidden()
    lab.page.reload()
    lab.wait_until_idle()
    expect(lab.page.get_by_text("model not found")).to_be_attached()
    expect(lab.page.get_by_text("model not found")).to_be_hidden()
    expect(snapshot.get_by_text(code)).to_be_visible()
    widths = snapshot.locator("img:visible").evaluate_all("all => all.map(img => img.naturalWidth)")
    assert len(widths) == count and min(widths) > 0


def test_live_panel_shows_stale_snapshot_notice_after_reload(lab):
    lab.run_cell("from wpsvm_nb import WPSVM, datasets, widgets")
    panel = lab.open_explorer("widgets.explore(WPSVM(1), *datasets.load_wdbc())")
    lab.execute_command("docmanager:save")
    lab.page.reload()
    lab.wait_until_idle()
    lab.enter_value("λ", "3")
    expect(panel.locator("code")).to_contain_text("lam=3)")
    expect(panel.get_by_text("The page was reloaded")).to_be_visible()
