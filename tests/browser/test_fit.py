"""A reader brings a table to the fit lab."""

import csv
import json
import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from lab_core.kit import finish
from lab_core.kit.protocol import respond

CHAPTER = "# Own data\n\n```{lab} fit\n:label: own\nA caption.\n```\n"
CHAPTER += '\n{try}`Fit a line <own {"degree": 1}>`.\n'
NAMES = ["Länge <img src=x onerror=alert(1)>", "=Größe (°C)"]
ROWS = "".join(f"A{i};{i},5;{3 * i + 2 + i % 2},25\r\n" for i in range(40))
SAVED = f"Messung;;\r\n;;\r\nProbe;{';'.join(NAMES)}\r\n{ROWS}A40;40,5;NA\r\n".encode("cp1252")


@pytest.fixture(scope="module")
def site(build_site):
    return build_site({"index.md": CHAPTER})


@pytest.fixture
def lab(page, site):
    page.goto((site / "index.html").as_uri())
    return page.locator("#own")


def in_cpython(request):
    return finish(respond(json.dumps(request)))


def saved(lab, label, folder):
    with lab.page.expect_download() as download:
        lab.get_by_role("button", name=label).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_an_uploaded_file_is_fitted_and_never_leaves(lab, page, tmp_path, labpress, axe):
    requests = []
    page.context.on("request", requests.append)
    (tmp_path / "messung.csv").write_bytes(SAVED)
    lab.locator("input[type=file]").set_input_files(tmp_path / "messung.csv")
    expect(lab).to_contain_text("40 rows used; 1 left out for an empty or NA cell (row 44)")
    expect(lab.locator("[data-field=x] :checked")).to_have_text(NAMES[0])
    assert lab.locator("img").count() == 0

    lab.locator("[data-field=x]").select_option(NAMES[1])
    expect(lab.locator("[data-field=y] :checked")).to_have_text(NAMES[0])
    expect(lab.locator(".readout")).to_contain_text("hidden")
    lab.get_by_label("Reveal the test rows").check()
    expect(lab.locator(".readout")).not_to_contain_text("hidden")
    assert axe(page, "#own") == []

    state = json.dumps({"x": NAMES[1], "reveal": True})
    done = labpress("run", "fit", "--file", f"table={tmp_path / 'messung.csv'}", "--state", state)
    coefficients = json.loads(done.stdout)["coefficients"]
    script = runpy.run_path(str(saved(lab, "NumPy script", tmp_path)))
    assert script["coefficients"] == pytest.approx(coefficients, rel=1e-7)
    text = saved(lab, "Predictions (CSV)", tmp_path).read_text(encoding="utf-8-sig")
    head, *rows = csv.reader(text.splitlines())
    assert (head[2:4], len(rows)) == (["'" + NAMES[1], NAMES[0]], 40)
    assert set(NAMES) <= set(ElementTree.parse(saved(lab, "Figure", tmp_path)).getroot().itertext())

    kept = page.evaluate("() => JSON.stringify([location.href, localStorage, sessionStorage])")
    assert "reveal=true" in lab.get_attribute("data-link")
    for trace in (kept, lab.get_attribute("data-link"), *(request.url for request in requests)):
        assert not any(word in trace for word in ("onerror", "Gr%C3", "Größe", "Probe"))
    assert [request for request in requests if request.method != "GET"] == []


def test_pasting_settling_an_ambiguity_and_dropping(lab, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    cells = "dose\tcount\n" + "\n".join(f"{i}\t{900 + 50 * i:,}" for i in range(12))
    page.evaluate("text => navigator.clipboard.writeText(text)", cells)
    lab.locator("textarea").press("ControlOrMeta+v")
    expect(lab).to_contain_text("Row 4, column “count”: “1,000” may be a decimal or a number of")
    lab.get_by_role("button", name="Point: 1,234.5").click()
    expect(lab).to_contain_text("12 rows used")

    def drop(content):
        transfer = page.evaluate_handle(
            "s => { const t = new DataTransfer(); t.items.add(new File([s], 'a')); return t }",
            content,
        )
        lab.dispatch_event("drop", {"dataTransfer": transfer})

    drop("PK\x03\x04")
    expect(lab).to_contain_text("Save the sheet as CSV")
    drop("1 2\n2 4\n3 7\n4 8\n5 9\n6 13\n7 14")
    expect(lab).to_contain_text("no header, data from row 1, and decimal points. 7 rows used")
    lab.get_by_role("button", name="Back to the sample").click()
    expect(lab).to_contain_text("The synthetic sample has 2 columns")


def upload(lab, name, data):
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    lab.locator("input[type=file]").set_input_files(file)


def test_neither_a_refused_file_nor_a_picture_passes_for_the_table(lab, page):
    upload(lab, "first.csv", SAVED)
    expect(lab).to_contain_text("“first.csv”, as read")
    for text in ("", "photo.png"):
        lab.locator("textarea").evaluate(
            """(box, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.items.add(new File(["x"], "photo.png", { type: "image/png" }));
                if (text) clipboardData.setData("text/plain", text);
                box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
            }""",
            text,
        )
        expect(lab.get_by_role("alert")).to_contain_text("holds no text")
    page.get_by_role("link", name="Fit a line").click()
    expect(lab.locator(".readout")).to_contain_text("Degree1")
    expect(lab).to_contain_text("“first.csv” has 3 columns")

    upload(lab, "second.xlsx", b"PK\x03\x04")
    expect(lab).to_contain_text("“second.xlsx” was not read. This is a workbook")
    lab.get_by_label("Reveal the test rows").check()
    expect(lab).to_contain_text("“second.xlsx” was not read. Choose another file")
    expect(lab).not_to_contain_text("first.csv")
    expect(lab.locator(".readout")).to_have_count(0)
    for _ in range(2):
        lab.get_by_role("button", name="Undo").click()
    expect(lab).to_contain_text("“first.csv”, as read")


def test_answers_and_rows_left_out_stay_with_the_table(lab, page, axe):
    rows = "".join(f"{'бвгджзклмн'[i] * 3};{i + 1};{i + 1}.{i}00\n" for i in range(10))
    upload(lab, "опыт.csv", f"Имя;Время;Масса\n{rows}Наклон;2;1\n".encode("cp1251"))
    lab.get_by_role("button", name="Cyrillic").click()
    lab.get_by_role("button", name="Comma: 1.234,5").click()
    expect(lab).to_contain_text("Row 12 reads “Наклон;2;1”")
    assert axe(page, "#own") == []
    lab.get_by_role("combobox", name="Row 12").select_option("leave")
    expect(lab).to_contain_text("10 rows used; 1 left out by you (row 12)")
    lab.get_by_role("combobox", name="Row 3").select_option("leave")
    expect(lab).to_contain_text("9 rows used")
    page.get_by_role("link", name="Fit a line").click()
    expect(lab.locator(".readout")).to_contain_text("Degree1")
    expect(lab).to_contain_text("decimal commas. 9 rows used; 2 left out by you (rows 3, 12)")
    lab.get_by_role("combobox", name="Row 3").select_option("use")
    expect(lab).to_contain_text("10 rows used")

    link = lab.get_attribute("data-link")
    assert not any(name in link for name in ("decimal", "header_row", "leave_out", "code_page"))
    page.reload()
    expect(lab.locator(".readout")).to_contain_text("Degree1")
    expect(lab).to_contain_text("decimal points. 118 rows used")
    page.goto(f"{page.url.partition('#')[0]}#own?v1&degree=5&decimal=comma&header_row=7")
    expect(lab.locator(".readout")).to_contain_text("Degree5")
    expect(lab).to_contain_text("names in row 1, data from row 2, and decimal points. 118 rows")

    upload(lab, "a.csv", "時間;質量\n1;2,5\n2;4,5\n4;9".encode("cp932"))
    lab.get_by_role("button", name="Japanese").click()
    expect(lab.locator("[data-field=y] :checked")).to_have_text("質量")


def random_state(random, rows):
    spread = random.choice(["uniform", "normal", "lognormal"])
    x = getattr(random, spread)(size=rows).round(random.choice([1, 12]))
    y = (np.sin(3 * x) + random.normal(0, 0.2, rows)) * 10.0 ** random.integers(-200, 200)
    x = (x + random.choice([0, 1e6])) * 10.0 ** random.integers(-20, 20)
    return {
        "table": "x,y\n" + "\n".join(map("{!r},{!r}".format, x.tolist(), y.tolist())),
        "split": str(random.choice(["seeded", "ordered", "none"])),
        "split_seed": int(random.integers(2**32)),
        "select": str(random.choice(["fixed", "validation", "cv"])),
        "degree": int(random.choice([1, 7, 30, 100] if rows < 1000 else [9])),
        "ridge": float(random.choice([0, 0, 10 ** random.uniform(-10, 1)])),
        "decay": random.uniform(0, 2),
        "doubtful": "skip",
        "folds": int(random.integers(2, 8)),
        "reveal": bool(random.integers(2)),
    }


@pytest.mark.slow
def test_random_states_give_the_same_bytes_as_cpython(lab, page):
    random = np.random.default_rng(5)
    for rows in [*random.integers(2, 400, 20).tolist(), 20_000]:
        state = random_state(random, rows)
        requests = [{"op": "show", "lab": "fit", "state": state, "result": True}]
        if json.loads(in_cpython(requests[0]))["result"]["coefficients"]:
            names = "predictions.csv", "figure.svg", "reproduce.py"
            requests += [{"op": "download", "lab": "fit", "state": state, "name": n} for n in names]
        for request in requests:
            same = page.evaluate("r => labpress.ask(r)", request) == in_cpython(request)
            assert same, (rows, request.get("name"), state | {"table": "…"})
