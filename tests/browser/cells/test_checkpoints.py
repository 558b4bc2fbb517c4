import pytest
from playwright.sync_api import expect


def submit(point):
    point.locator(".checkpoint-bar button").click()
    return point.locator(".checkpoint-verdict")


def test_choices_give_feedback_and_are_remembered(lesson):
    one, several, guess = map(lesson.locator, ("#one", "#several", "#guess"))
    expect(submit(one)).to_have_text("Choose an answer first.")
    one.get_by_label("It can rise").focus()
    lesson.keyboard.press("Space")
    lesson.keyboard.press("Enter")
    expect(one.get_by_role("status")).to_have_text(
        "Not yet. The larger model contains the smaller one."
    )
    expect(one.locator(".choice-feedback:visible")).to_contain_text("The larger model")
    lesson.keyboard.press("ArrowDown")
    expect(one.locator(".choice-feedback:visible")).to_have_count(0)
    expect(submit(one)).to_contain_text("Right. Every polynomial of degree d is also")

    boxes = several.get_by_role("checkbox")
    for place, verdict in ((0, "there is more"), (2, "It is even"), (1, "It is even")):
        boxes.nth(place).check()
        expect(submit(several)).to_contain_text(verdict)
    boxes.nth(2).uncheck()
    expect(submit(several)).to_have_text("Right.")

    guess.get_by_label("No").check()
    expect(submit(guess)).to_have_text("Noted. Try it out, then open the outcome.")
    expect(guess.locator(".choice-feedback:visible")).to_have_count(0)

    lesson.reload()
    expect(one.get_by_text("Solved")).to_be_visible()
    expect(guess.get_by_text("Solved")).to_be_hidden()
    expect(guess.get_by_label("No")).to_be_checked()
    guess.get_by_text("Outcome", exact=True).click()
    expect(guess.get_by_text("It grows 4.3 times.")).to_be_visible()


def test_a_number_may_be_typed_in_the_usual_ways(lesson):
    amount = lesson.locator("#amount")

    def verdict(text):
        amount.get_by_label("Your answer").fill(text)
        lesson.keyboard.press("Enter")
        return amount.get_attribute("data-verdict")

    right = "4322|4,322|4 322|4'322|$4,321.94|4.321,94|4321,9|4.32e3|4.32E+3|4.32×10³|4.32 x 10^3"
    right += "|4.32*10**3|43220e−1|8644/2|4321 1/2|4321½|≈ 4322.|+4322|４３２２|432200%|4317|4326.9"
    right += "|1000 * 1.05^30|13578/pi|sqrt(18 680 000)"
    wrong = "4316.9|4327|-4322|−4322|4.322|4,32|2^12|4322%"
    unread = "|many|4322 or so|4,3,22|43 22|1/0|1e999|4322e|Infinity|--4322|."
    for texts, tone in ((right, "right"), (wrong, "wrong"), (unread, "plain")):
        assert {text: verdict(text) for text in texts.split("|")} == dict.fromkeys(
            texts.split("|"), tone
        )
    lesson.evaluate("document.documentElement.lang = 'de'")
    assert (verdict("4.322"), verdict("4,322")) == ("right", "wrong")
    expect(amount.get_by_role("status")).to_contain_text("read as 4.322")

    assert verdict("2500") == "wrong"
    expect(amount.locator(".checkpoint-mistake")).to_be_visible()
    expect(amount.get_by_text("Hint 2")).to_be_hidden()
    amount.get_by_text("Hint 1").click()
    expect(amount.get_by_text("Hint 2")).to_be_visible()


def test_a_percentage_answers_only_a_question_that_it_fits(page, host, build_site):
    verdicts = {
        ("How many entries?", 36): {"36": "right", "3600%": "wrong", "36%": "wrong"},
        ("You hold out 20%. How many rows?", 36): {"3600%": "wrong"},
        ("What share?", 0.25): {"25%": "right", "0.25%": "wrong"},
        ("What is the chance?", 1): {"100 %": "right"},
        ("How many per cent?", 25): {"25%": "right", "25": "right", "2500%": "wrong"},
        ("What percentage?", 12.5): {"12.5%": "right"},
    }
    text = "".join(
        f":::{{checkpoint}}\n{question}\n```{{check:number}} {number}\n```\n:::\n"
        for question, number in verdicts
    )
    page.goto(host(build_site({"index.md": f"# Shares\n{text}"})))
    for point, tones in zip(page.locator(".checkpoint").all(), verdicts.values(), strict=True):
        for typed, tone in tones.items():
            point.get_by_label("Your answer").fill(typed)
            submit(point)
            assert point.get_attribute("data-verdict") == tone, typed


def test_a_task_is_checked_against_the_lab(lesson):
    task = lesson.locator("#task")
    expect(submit(task)).to_have_text("Not yet. It grows only 4.3 times.")
    for field, value, verdict in (
        ("years", "60", "Keep to 30 years"),
        ("rate", "0.2", "Keep to 30 years"),
        ("years", "20", "Right."),
    ):
        box = lesson.locator("#savings").get_by_role("textbox", name=field)
        box.fill(value)
        box.press("Enter")
        expect(task.get_by_role("status")).to_be_empty()
        expect(submit(task)).to_contain_text(verdict)


def test_an_exercise_is_marked_by_its_tests(lesson, cell):
    exercise, verdict = cell("#exercise .cell"), lesson.locator("#exercise > [role=status]")
    exercise.run()
    expect(verdict).to_have_text("Not yet. Square the errors, then take their mean.")
    exercise.run("def mse(y, p):\n    return y.maen()")
    expect(verdict).to_have_text("Not yet. An error stopped this check: mse(y, y) == 0")
    expect(exercise.output).to_contain_text("Line 2, in mse")
    assert exercise.run("def mse(y, p):\n    while True: print(y)") == "flood"
    assert exercise.run("def mse(y p):") == "raised"
    expect(verdict).to_be_empty()
    exercise.type("import time\ntime.sleep(1)\nmse = lambda y, p: sum((y - p) ** 2) / len(y)")
    lesson.keyboard.press("Shift+Enter")
    lesson.keyboard.type("+1")  # while the right code is being checked
    expect(exercise.element).to_have_attribute("data-phase", "done")
    expect(verdict).to_be_empty()
    exercise.type("def mse(y, p):\n    return sum((y - p) ** 2) / len(y)")
    lesson.keyboard.press("Shift+Enter")
    expect(verdict).to_have_text("Right.")
    expect(lesson.get_by_text("Squares weigh large errors most.")).to_be_visible()
    lesson.keyboard.type(" + 1")
    expect(verdict).to_be_empty()
    exercise.run("pass")  # the last run's function is gone
    expect(exercise.output).to_contain_text("NameError")


@pytest.mark.parametrize(("scheme", "width"), [("light", 320), ("dark", 1280)])
@pytest.mark.slow
def test_accessible_before_and_after_use(new_page, host, cell_site, cell, axe, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    page.goto(host(cell_site))
    assert axe(page) == []
    for point in ("#one", "#several", "#guess"):
        page.locator(f"{point} input").first.check()
        submit(page.locator(point))
    cell("#scratch", page).run(
        f"print('wide ' * 99, end='\\n' * 99)\nint('a' * 200) # {'long ' * 40}"
    )
    cell("#exercise .cell", page).run()
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert axe(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_everything_is_there_without_scripts(new_page, host, cell_site):
    page = new_page(java_script_enabled=False)
    page.goto(host(cell_site))
    expect(page.locator("#first .cell-output")).to_have_text("total 6.0")
    expect(page.locator("#machine")).to_contain_text("depends on the machine")
    expect(page.locator(":is(.cell, .checkpoint) button:visible")).to_have_count(0)
    page.locator("#one summary").click()
    expect(page.locator("#one .choice-feedback:visible")).to_have_count(2)
