"""Key press to new picture in JupyterLab: each explorer, `interact`, and an empty round trip.

Usage: python -m benchmarks.sliders [LESSON_NUMBER ...]
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import nbformat
from playwright.sync_api import Locator

from mle_helpers.student_copy import copy_lessons
from tests.browser.lab import Lab, open_lab
from tests.lessons.running import LESSON_PATHS

MOVES, MOVES_A_TURN = 24, 12
SCRATCH, EMPTY = "# scratch cell\n", "# empty trip\n"
IMPORT = "from benchmarks import slider_peers\n"
CONTROLS = ".noUi-handle, select"

# From the key going down, or a menu changing, until the next picture in the cell has been decoded.
STOPWATCH = """cell => {
    window.lap = new Promise(resolve => {
        let start;
        const begin = event => start ??= event.timeStamp;
        for (const kind of ['keydown', 'input'])
            document.addEventListener(kind, begin, {once: true, capture: true});
        const shown = new Set([...cell.querySelectorAll('img')]);
        const watcher = new MutationObserver(async () => {
            const picture = [...cell.querySelectorAll('img')].find(img => !shown.has(img));
            if (!picture || !start) return;
            watcher.disconnect();
            await picture.decode();
            resolve(performance.now() - start);
        });
        watcher.observe(cell, {childList: true, subtree: true});
        setTimeout(() => resolve(null), 20000);
    });
}"""


def in_scratch_cell(lab: Lab, code: str) -> Locator:
    cell = lab.rewrite_and_run(SCRATCH, SCRATCH + IMPORT + code)
    lab.page.wait_for_timeout(300)
    return cell


def ask_kernel(lab: Lab, code: str) -> list:
    return json.loads(in_scratch_cell(lab, code).locator(".jp-OutputArea-output pre").inner_text())


def time_moves(lab: Lab, cell_text: str, moves: list[tuple[int, int]]) -> list[float]:
    """Each move is a control's position on the page and a step of +1 or -1."""
    cell = lab.cell(cell_text)
    cell.locator("img").scroll_into_view_if_needed()
    # For a second after a scroll every move is slower, which would narrow the gap to an empty trip.
    lab.page.wait_for_timeout(1200)
    laps = []
    for position, step in moves:
        control = cell.locator(CONTROLS).nth(position)
        control.focus()
        in_menu = control.evaluate("control => control.selectedIndex")
        cell.evaluate(STOPWATCH)
        lab.page.wait_for_timeout(80)
        if in_menu is None:
            lab.page.keyboard.press("ArrowRight" if step > 0 else "ArrowLeft")
        else:
            control.select_option(index=in_menu + step)
        laps.append(lab.page.evaluate("window.lap"))
    return laps


def time_explorer(lab: Lab, name: str, label: str) -> bool:
    """Print the explorer's row, and tell whether it meets the target."""
    own_cell = f"def {name}("

    def alone(call: str) -> float:
        return median(time_moves(lab, own_cell, ask_kernel(lab, f"slider_peers.{call}")))

    moves = ask_kernel(lab, f"slider_peers.plan_moves({name}, {MOVES})")
    in_scratch_cell(lab, f"slider_peers.with_interact({name})")
    laps: dict[str, list[float]] = {own_cell: [], EMPTY: [], SCRATCH: []}
    # In turns, since the machine's speed drifts.
    for start in range(0, MOVES, MOVES_A_TURN):
        turn = moves[start : start + MOVES_A_TURN]
        for cell, times in laps.items():
            times += time_moves(lab, cell, [(0, 1)] * len(turn) if cell == EMPTY else turn)
    usual, empty, peer = map(median, laps.values())
    unforeseen = alone(f"plan_moves({name}, {MOVES // 2}, draw_ahead=False)")
    corner = alone(f"go_to_costliest_corner({name})")
    print(
        f"| {label} | {usual:.0f} | {peer:.0f} | {peer / usual:.1f} | {empty:.0f} "
        f"| {usual / empty:.2f} | {unforeseen:.0f} | {corner:.0f} |",
        flush=True,
    )
    return (peer >= 5 * usual or usual <= 1.5 * empty) and corner <= peer


def time_lesson(lab: Lab, notebook: str) -> list[bool]:
    lab.open(notebook)
    lab.run_all()
    met = []
    for name, on_release in ask_kernel(lab, "slider_peers.list_explorers(globals())"):
        label = f"{notebook[:2]} `{name}`{' (on release)' if on_release else ''}"
        met.append(time_explorer(lab, name, label))
    lab.shut_down_kernel()
    return met


@contextmanager
def lab_with_scratch_cells() -> Iterator[Lab]:
    with tempfile.TemporaryDirectory() as folder:
        copy_lessons(Path(folder))
        root = str(Path(__file__).parent.parent)
        for path in Path(folder).glob("*.ipynb"):
            notebook = nbformat.read(path, as_version=4)
            scratch = f"{SCRATCH}import sys; sys.path.append({root!r})"
            empty = f"{EMPTY}{IMPORT}slider_peers.empty_trip()"
            notebook.cells += map(nbformat.v4.new_code_cell, [scratch, empty])
            nbformat.write(notebook, path)
        with open_lab(folder) as lab:
            yield lab


def main(lessons: list[str]) -> None:
    print("| Explorer | Ours | `interact` | Times as fast | Empty | × empty | Not ahead | Corner |")
    print("|:--|--:|--:|--:|--:|--:|--:|--:|")
    met = []
    with lab_with_scratch_cells() as lab:
        for lesson in lessons:
            met += time_lesson(lab, LESSON_PATHS[lesson.zfill(2)].name)
    print(f"\n{sum(met)} of {len(met)} explorers meet the target.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(LESSON_PATHS))
