"""The capacity lab, used as a reader would."""

import json
from random import Random

import pytest
from playwright.sync_api import expect

from tests.asking import random_capacity_state, reply_text
from tests.browser.reading import PAGE, Reader, hold_python


@pytest.fixture(scope="module")
def site(build_site):
    return build_site({"index.md": PAGE})


@pytest.fixture(scope="module")
def shared(browser, site):
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 900}) as context:
        yield Reader(context.new_page(), (site / "index.html").as_uri())


@pytest.fixture
def reader(shared):
    """One offline page on file:// for all the tests that only need a lab at reset."""
    shared.press("Reset")
    shared.has("degree=2", "moves=", "split=interleaved")
    return shared


def test_it_vouches_only_for_the_state_that_it_compared(reader):
    status = reader.lab.locator(".lab-status")
    expect(status).to_contain_text("identical to the reference")
    reader.type("Noise seed", "77")
    expect(status).to_contain_text("Only the opening result was compared")
    expect(status).to_have_class("lab-status")
    reader.press("Reset")
    expect(status).to_contain_text("identical to the reference")
    expect(status).to_have_class("lab-status good")


def test_an_unbaked_state_is_computed_and_announced(reader):
    reader.type("Noise seed", "12345")
    expected = json.loads(
        reply_text({"op": "show", "lab": "capacity", "state": {"noise_seed": 12345}})
    )
    expect(reader.lab.get_by_role("status")).to_have_text(expected["summary"])


def test_a_bad_value_is_named_and_the_state_stays(reader):
    box = reader.type("Degree", "nine")
    expect(reader.error).to_have_text(
        'Degree (degree) accepts a whole number from 0 to 8, not "nine".'
    )
    expect(box).to_have_value("2")
    expect(reader.readout).to_contain_text("0.2068")
    reader.type("Degree", "0")
    expect(reader.readout).to_contain_text("2.047")
    expect(reader.lab.locator(".lab-error")).to_be_empty()


def test_rows_move_from_the_plot_and_the_table_by_pointer_and_keyboard(reader):
    reader.press("p1, training")
    expect(reader.readout).to_contain_text("degree 3")
    reader.page.keyboard.press("ArrowRight")
    reader.page.keyboard.press("Enter")
    reader.has("moves=p1:validation,p2:test")
    expect(reader.lab.get_by_role("button", name="p2, test")).to_be_focused()
    reader.lab.get_by_text("Rows", exact=True).last.click()
    reader.lab.get_by_label("Partition of p3").select_option("test")
    reader.lab.get_by_label("Partition of p4").press("ArrowUp")
    reader.has("moves=p1:validation,p2:test,p3:test,p4:train")
    expect(reader.lab.get_by_role("row", name="p3")).to_contain_text("hidden")


def test_the_test_rows_are_revealed_once(reader):
    reader.lab.get_by_role("combobox", name="Split").select_option("seeded")
    expect(reader.readout).to_contain_text("hidden")
    reader.lab.get_by_label("Reveal the test rows").check()
    expect(reader.readout).not_to_contain_text("hidden")
    expect(reader.lab.locator(".warning")).to_have_count(0)
    reader.type("Degree", "3")
    expect(reader.lab.locator(".warning")).to_contain_text("second validation set")


@pytest.mark.parametrize("way_out", ["undo", "link", "reload", "second tab", "old seed"])
def test_only_reset_forgets_a_reveal(reader, page, way_out):
    reader.lab.get_by_role("combobox", name="Split").select_option("seeded")
    reader.lab.get_by_label("Reveal the test rows").check()
    reader.has("reveal=true")
    if way_out == "link":
        reader.page.get_by_role("link", name="move on").click()
    else:
        reader.press("Undo")
    reader.has("reveal=false")
    if way_out == "reload":
        reader.page.reload()
    elif way_out == "second tab":
        reader.press("Copy link")
        reader.page.wait_for_function("() => location.hash.includes('test_seen=true')")
        reader = Reader(page, reader.page.url)
    reader.has("test_seen=true")
    for seed in ("7", "42") if way_out == "old seed" else ():
        reader.type("Noise seed", seed)
        reader.has(f"noise_seed={seed}")
    reader.type("Degree", "3")
    reader.lab.get_by_label("Reveal the test rows").check()
    expect(reader.readout).to_contain_text("(reused)")
    expect(reader.lab.locator(".warning")).to_be_in_viewport()
    reader.press("Reset")
    reader.has("test_seen=false", "test_reused=false")


def test_a_tab_that_is_discarded_while_hidden_remembers_a_reveal(page, site, host):
    page.add_init_script("addEventListener('pagehide', (e) => e.stopImmediatePropagation())")
    reader = Reader(page, host(site))
    page.get_by_role("link", name="Peek").click()
    reader.has("reveal=true")
    reader.type("Degree", "3")  # unlike a link, this leaves the address alone
    reader.has("test_reused=true")
    page.reload()
    reader.has("test_reused=true")


def test_links_remember_a_reveal_before_python_has_started(page, site, host):
    release = hold_python(page)
    reader = Reader(page, host(site))
    page.get_by_role("link", name="Peek").click()
    reader.has("reveal=true", "test_reused=false")
    page.get_by_role("link", name="move on").click()
    reader.has("degree=1", "test_reused=true")
    expect(reader.lab.locator(".warning")).to_contain_text("second validation set")
    release()


def test_a_link_cut_short_is_called_damaged_on_a_phone_and_after_a_reload(new_page, site):
    page = new_page(viewport={"width": 390, "height": 600})
    whole = Reader(page, (site / "index.html").as_uri()).page.get_by_role("link", name="Eight")
    address = whole.evaluate("link => link.href")
    page.goto("about:blank")
    reader = Reader(page, address[: address.index("&noise=")])
    for _ in range(2):
        expect(reader.error).to_contain_text("damaged")
        expect(reader.error).to_be_in_viewport(ratio=0.9)
        reader.has("degree=2")
        page.reload()


def test_a_label_that_moves_to_the_legend_does_not_move_the_controls(new_page, site):
    reader = Reader(
        new_page(viewport={"width": 390, "height": 800}), (site / "index.html").as_uri()
    )
    heights, legends = set(), set()
    for degree in range(9):
        reader.type("Degree", str(degree))
        reader.has(f"degree={degree}")
        heights.add(reader.lab.locator(".lab-lead").bounding_box()["height"])
        legends.add("signal" in reader.lab.locator(".lab-lead .plot-head").inner_text())
    assert len(heights) == 1 < len(legends)


def test_a_drag_is_one_undo_and_reset_can_be_undone(reader):
    reader.type("Degree", "5")
    box = reader.lab.get_by_role("slider", name="Noise amplitude").bounding_box()
    reader.page.mouse.move(box["x"] + box["width"] * 0.27, box["y"] + 12)
    reader.page.mouse.down()
    reader.page.mouse.move(box["x"] + box["width"], box["y"] + 12, steps=15)
    reader.page.mouse.up()
    reader.has("degree=5", "noise=2")
    reader.press("Reset")
    reader.has("degree=2", "noise=0.5")
    for state in (["degree=5", "noise=2"], ["degree=5", "noise=0.5"], ["degree=2"]):
        reader.press("Undo")
        reader.has(*state)


def test_replay_steps_on_the_same_rows_and_an_edit_continues_from_its_step(reader):
    reader.type("Noise seed", "7")
    reader.press("Replay")
    for degree in (0, 2, 8):
        reader.has(f"degree={degree}", "noise_seed=7")
        expect(reader.lab.get_by_role("slider", name="Degree")).to_have_value(str(degree))
    reader.press("Replay")
    reader.type("Noise seed", "8")
    reader.page.wait_for_timeout(2200)
    reader.has("degree=0", "noise_seed=8")


def test_a_link_in_the_prose_sets_the_lab(reader):
    reader.page.get_by_role("link", name="Eight").click()
    expect(reader.readout).to_contain_text("0.1473")


def test_full_screen(reader):
    reader.press("Full screen")
    reader.page.wait_for_function("() => document.fullscreenElement?.matches('#c .lab-frame')")
    reader.press("Leave full screen")
    reader.page.wait_for_function("() => !document.fullscreenElement")


def test_a_plot_gives_its_data(reader):
    reader.lab.locator(".lab-lead summary").click()
    with reader.page.expect_download() as download:
        reader.lab.locator(".lab-lead").get_by_role("button", name="CSV").click()
    assert "\ntraining,-1.0,-2.25" in download.value.path().read_text(encoding="utf-8")


def test_a_copied_link_and_a_reload_restore_the_state(reader, page):
    reader.type("Noise seed", "99")
    reader.press("p5, training")
    reader.press("Copy link")
    reader.page.wait_for_function("() => location.hash.includes('p5')")
    other = Reader(page, reader.page.url)
    other.has("noise_seed=99", "moves=p5:validation")
    expect(other.readout).to_have_text(reader.readout.text_content())
    other.type("Degree", "6")
    other.has("degree=6")
    page.reload()
    other.has("degree=6", "noise_seed=99")


def test_going_back_leaves_no_unsent_value_in_a_control(page, site, host):
    box = Reader(page, host(site)).lab.get_by_role("textbox", name="Degree", exact=True)
    box.fill("7")
    page.goto("about:blank")
    page.go_back(wait_until="networkidle")
    expect(box).to_have_value("2")


def test_a_bad_link_is_named_and_stays_text(page, site, host):
    reader = Reader(page, host(site) + "#c?v1&noise=<img src=x>")
    expect(reader.error).to_contain_text('(noise) accepts a number from 0 to 2, not "<img src=x>"')
    reader.has("noise=0.5")


def test_baked_states_answer_and_input_is_kept_while_python_starts(page, site, host):
    release = hold_python(page)
    reader = Reader(page, host(site))
    expect(reader.lab.locator(".lab-status")).to_contain_text("Starting Python")
    reader.type("Degree", "8")
    expect(reader.readout).to_contain_text("0.1473")
    reader.type("Noise seed", "5")
    reader.type("Noise seed", "0")  # baked, so it need not wait for the 5
    expect(reader.readout).to_contain_text("0.3031")
    reader.type("Noise amplitude", "1.23")
    reader.press("p3, training")
    expect(reader.lab).to_have_attribute("data-stale", "")
    release()
    reader.has("degree=8", "noise=1.23", "noise_seed=0", "moves=p3:validation")


def test_a_failed_start_leaves_baked_states_and_a_retry_that_keeps_input(page, site, host, guard):
    guard.allow("ERR_FAILED")
    page.route("**/assets/worker*", lambda route: route.abort())
    reader = Reader(page, host(site))
    expect(reader.lab.locator(".lab-status")).to_contain_text("assets/worker")
    reader.type("Degree", "8")
    expect(reader.readout).to_contain_text("0.1473")
    box = reader.type("Noise amplitude", "1.23")
    expect(box).to_have_value("0.5")
    page.unroute("**/assets/worker*")
    reader.press("Retry")
    reader.has("degree=8", "noise=1.23")


def test_states_that_were_never_baked_are_identical(reader, live):
    states = [random_capacity_state(Random(seed)) for seed in range(1000, 1100)]
    requests = [{"op": "show", "lab": "capacity", "state": s, "result": True} for s in states]
    expected = list(map(reply_text, requests))
    assert live.ask_all(requests) == expected
    assert reader.page.evaluate("all => Promise.all(all.map(labpress.ask))", requests) == expected


def test_run_gives_what_the_command_prints(live, labpress):
    state = {"degree": 8, "noise": 1, "split": "shift"}
    assert (
        live.run("capacity", state) + "\n"
        == labpress("run", "capacity", "--state", json.dumps(state)).stdout
    )
    refused = labpress("run", "capacity", "--state", '{"degree": 9}')
    message = live.page.evaluate(
        "labpress.run('capacity', {degree: 9}).catch(error => error.message)"
    )
    assert (refused.returncode, refused.stderr.strip()) == (2, message)
