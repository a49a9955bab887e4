"""Real JupyterLab on loopback, driven in Chromium. The benchmarks use this too."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
PICTURE = ".mle-frame img"
_NOTEBOOK = "window.jupyterapp.shell.currentWidget"


class Lab:
    def __init__(self, page, address, token):
        self.page, self._address, self._token = page, address, token

    def open(self, name=None):
        """Open a notebook, or the page that the command itself opens, and wait for its kernel."""
        path = f"/lab/tree/{name}?reset&" if name else "/?"
        self.page.goto(f"{self._address}{path}token={self._token}")
        self.wait_until_idle()

    def wait_until_idle(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.status === 'idle'")

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_until_idle()

    def cell(self, text):
        """Scroll to the first cell whose source holds `text`, and make it the active one."""
        index = self.page.evaluate(
            f"""async text => {{
                const notebook = {_NOTEBOOK}.content;
                const index = notebook.widgets.findIndex(
                    cell => cell.model.sharedModel.source.includes(text));
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index);
                return index;
            }}""",
            text,
        )
        assert index >= 0, f"no cell holds {text!r}"
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]:visible')

    def rewrite_and_run(self, text, source):
        cell = self.cell(text)
        script = f"source => {_NOTEBOOK}.content.activeCell.model.sharedModel.setSource(source)"
        self.page.evaluate(script, source)
        self.command("notebook:run-cell")
        return cell

    def execute(self, code):
        kernel = f"{_NOTEBOOK}.sessionContext.session.kernel"
        script = f"async code => {{ await {kernel}.requestExecute({{code}}).done }}"
        self.page.evaluate(script, code)

    def shut_down_kernel(self):
        self.page.evaluate(f"async () => {{ await {_NOTEBOOK}.sessionContext.shutdown() }}")


@contextmanager
def open_lab(folder, options=(), python=sys.executable):
    """Run `mle-course lab FOLDER` with settings of its own, and give a page in front of it."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    command = [
        *(python, "-c", "from mle_helpers.cli import main; main()", "lab", str(folder)),
        *("--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1"),
        *("--port", str(port), f"--IdentityProvider.token={token}", "--LabApp.news_url=None"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        *options,
    ]
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
        _silence_news_prompt(Path(home))
        server = subprocess.Popen(
            command,
            cwd=home,
            env={**os.environ, **dict.fromkeys(private, home)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            _wait_for_port(port, server)
            with playwright.chromium.launch(executable_path=CHROMIUM) as browser:
                page = browser.new_page(viewport={"width": 1280, "height": 720})
                page.set_default_timeout(90_000)
                page.on("dialog", lambda dialog: dialog.accept())
                yield Lab(page, f"http://127.0.0.1:{port}", token)
        finally:
            server.terminate()
            server.wait()


def _silence_news_prompt(home):
    folder = home / "lab/user-settings/@jupyterlab/apputils-extension"
    folder.mkdir(parents=True)
    (folder / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}', "utf-8")


def _wait_for_port(port, server):
    for _ in range(600):
        assert server.poll() is None, "JupyterLab stopped as it started"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise TimeoutError("JupyterLab did not start")
