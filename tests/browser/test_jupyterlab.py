"""The course as a student meets it: `mle-course lab`, in Chromium."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from .lab import PICTURE

WATCH_EVERY_PAINT = """cell => {
    window.paints = [];
    const look = () => {
        const picture = cell.querySelector('.mle-frame img');
        window.paints.push([Boolean(picture?.naturalWidth), cell.offsetHeight]);
        requestAnimationFrame(look);
    };
    look();
}"""


@pytest.fixture(scope="module")
def lab(lab):
    lab.open()
    lab.run_all()
    return lab


@pytest.fixture
def cell(lab):
    cell = lab.cell("def share_of_heads(")
    cell.get_by_role("button", name="Reset").click()
    expect_n(cell, 30)
    return cell


def expect_n(cell, n):
    expect(cell.locator(PICTURE)).to_have_attribute("alt", re.compile(f"By toss {n} "))


def test_the_command_opens_the_first_lesson(lab):
    assert "00_start_here" in lab.page.url


def test_an_arrow_key_changes_the_picture(cell):
    before = cell.locator(PICTURE).get_attribute("src")
    cell.get_by_role("slider").first.press("ArrowRight")
    expect_n(cell, 40)
    assert cell.locator(PICTURE).get_attribute("src") != before


def test_the_next_picture_waits_in_the_page_and_moves_no_button(lab, cell):
    # On a busy machine no frame would count as quick.
    lab.execute("from mle_helpers.display import lookahead; lookahead._QUICK_SECONDS = 60")
    first = cell.locator(PICTURE).get_attribute("src")
    buttons = cell.get_by_role("button", name=re.compile("New sample|Reset")).all()
    places = [button.bounding_box() for button in buttons]
    cell.get_by_role("slider").first.press("ArrowRight")
    expect_n(cell, 40)
    specks = cell.locator('[style*="data:image/png"]')
    expect(specks.first).to_have_css("background-image", f'url("{first}")')
    waiting = specks.evaluate_all("specks => specks.map(speck => speck.style.backgroundImage)")
    assert len(waiting) == 4, "a stop each way, for two sliders"
    assert [button.bounding_box() for button in buttons] == places
    cell.get_by_role("slider").first.press("ArrowRight")
    expect_n(cell, 50)
    assert f'url("{cell.locator(PICTURE).get_attribute("src")}")' in waiting


def test_a_value_between_the_stops_can_be_typed(cell):
    box = cell.get_by_role("spinbutton").first
    box.fill("149")
    box.press("Enter")
    expect_n(cell, 149)
    expect(box).to_have_value("149")


def test_the_keyboard_alone_reaches_the_controls_in_order(lab, cell):
    cell.get_by_role("slider").first.press("ArrowRight")
    expect_n(cell, 40)
    for key in ("Tab", "Tab", "ArrowLeft"):
        lab.page.keyboard.press(key)
    expect(cell.locator(PICTURE)).to_have_attribute("alt", re.compile("p is 0.49"))
    for key in ["Tab"] * 5 + ["Space"]:  # past the box, play, stop and New sample, to Reset
        lab.page.keyboard.press(key)
    expect_n(cell, 30)


def test_a_drag_ends_on_its_last_value_with_no_blank_frame_or_jump(lab, cell):
    handle = cell.get_by_role("slider").first
    handle.hover()
    start = handle.bounding_box()
    cell.evaluate(WATCH_EVERY_PAINT)
    lab.page.mouse.down()
    for shift in (-150, 100, -150, 250):
        lab.page.mouse.move(start["x"] + shift, start["y"], steps=25)
    lab.page.mouse.up()
    expect_n(cell, 1000)
    paints = lab.page.evaluate("window.paints")
    assert {tuple(paint) for paint in paints} == {(True, paints[0][1])}


def test_play_sweeps_n_from_its_first_stop_to_its_last(cell):
    cell.locator(".widget-play button").first.click()
    expect(cell.locator(PICTURE)).to_have_attribute("alt", re.compile(r"By toss \d "))
    expect_n(cell, 1000)


def test_a_prediction_hides_its_answer_until_an_option_is_chosen(lab):
    cell = lab.cell('lesson.predict("more_tosses")')
    expect(cell.get_by_text("Yes.")).to_be_hidden()
    cell.get_by_text("It wanders, by less and less").click()
    expect(cell.get_by_text("Yes.")).to_be_visible()


def test_a_check_names_the_mistake(lab):
    cell = lab.rewrite_and_run('lesson.check("p_hat")', 'p_hat = 0.65\nlesson.check("p_hat")')
    expect(cell.get_by_text("That is the share of tails.")).to_be_visible()


def test_the_last_picture_is_saved_and_shows_without_a_kernel(lab, cell, folder):
    cell.get_by_role("slider").first.press("ArrowLeft")
    expect_n(cell, 25)
    lab.command("docmanager:save")
    lab.shut_down_kernel()
    saved = nbformat.read(folder / "00_start_here.ipynb", as_version=4)
    assert nbformat.writes(saved).count("data:image/png") == 1

    # A copy is unsigned, as a notebook from another machine would be.
    saved.cells.append(nbformat.v4.new_markdown_cell("A copy"))
    nbformat.write(saved, folder / "reopened.ipynb")
    lab.open("reopened.ipynb")
    reopened = lab.cell("def share_of_heads(")
    expect_n(reopened, 25)
    assert reopened.locator(PICTURE).evaluate("picture => picture.naturalWidth") > 0
