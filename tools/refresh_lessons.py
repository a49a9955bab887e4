"""Run lessons and store their outputs, so that an unchanged lesson gives no diff.

Usage: python tools/refresh_lessons.py [NOTEBOOK ...]
"""

import base64
import io
import re
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

LESSONS = Path(__file__).parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
PICTURE = re.compile(r"(?<=png;base64,)[A-Za-z0-9+/=]+")


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    # Versions of Pillow compress differently, so a picture with the same pixels is left alone.
    stored = {_pixels(old): old for old in PICTURE.findall(nbformat.writes(notebook))}
    NotebookClient(notebook, kernel_name="python3", coalesce_streams=True).execute()
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA), 5
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{number}", {}
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise SystemExit(f"{path.name} warns: {output.text}")
            data = output.get("data", {})
            data.pop(WIDGET_VIEW, None)
            if "text/html" in data:
                data["text/html"] = PICTURE.sub(lambda m: _shrink(m[0], stored), data["text/html"])
    nbformat.write(notebook, path)


def _decode(encoded: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(encoded)))


def _pixels(encoded: str) -> bytes:
    return _decode(encoded).convert("RGB").tobytes()


def _shrink(encoded: str, stored: dict[bytes, str]) -> str:
    """A live frame is compressed for speed; a stored one is compressed for size."""
    if unchanged := stored.get(_pixels(encoded)):
        return unchanged
    smaller = io.BytesIO()
    _decode(encoded).save(smaller, "png", optimize=True)
    return base64.b64encode(smaller.getvalue()).decode()


if __name__ == "__main__":
    for lesson in [Path(name) for name in sys.argv[1:]] or sorted(LESSONS.glob("*.ipynb")):
        refresh(lesson)
        print(lesson.name)
