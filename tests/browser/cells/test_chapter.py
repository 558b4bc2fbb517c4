"""Every checkpoint of the real chapter, answered wrongly and then rightly."""

from collections import Counter

from playwright.sync_api import expect


def check(point, tone):
    point.locator(".checkpoint-bar button").click()
    expect(point).to_have_attribute("data-verdict", tone)


def play_choice(point, cell):
    for wrong in point.locator(".choice:not([data-right])").all():
        wrong.locator("input").check()
        check(point, "wrong")
        expect(wrong.locator(".choice-feedback")).to_be_visible()
        if wrong.locator("[type=checkbox]").count():
            wrong.locator("input").uncheck()
    for right in point.locator(".choice[data-right] input").all():
        right.check()
    check(point, "right")


def play_predict(point, cell):
    point.locator(".choice:not([data-right]) input").first.check()
    check(point, "plain")
    point.locator(".checkpoint-solution > summary").click()
    expect(point.locator(".choice:has(:checked) .choice-feedback")).to_be_visible()
    expect(point.locator(".checkpoint-answer")).to_be_visible()


def play_number(point, cell):
    shown = point.locator(".checkpoint-answer").text_content().split()[1]
    for text, tone in (("-987654321", "wrong"), (shown, "right")):
        point.get_by_label("Your answer").fill(text)
        check(point, tone)


def play_lab(point, cell):
    lab = point.locator(".checkpoint-form").get_attribute("data-task")
    point.page.locator(f'[id="{lab}"] .lab-bar [data-action="reset"]').click()
    check(point, "wrong")
    point.locator(".checkpoint-solution > summary").click()
    point.get_by_role("link", name="Set the lab to it").click()
    check(point, "right")


def play_code(point, cell):
    exercise = cell(f'[id="{point.get_attribute("id")}"] > .cell')
    exercise.run()
    expect(point).to_have_attribute("data-verdict", "wrong")
    exercise.run(point.locator(".checkpoint-solution pre").first.text_content())
    expect(point).to_have_attribute("data-verdict", "right")


PLAYS = {
    "choice": play_choice,
    "predict": play_predict,
    "number": play_number,
    "lab": play_lab,
    "code": play_code,
}


def test_every_checkpoint_of_the_chapter(new_page, chapter_url, cell):
    page = new_page(reduced_motion="reduce")
    page.goto(chapter_url)
    played = Counter()
    for point in page.locator(".checkpoint").all():
        kind = point.get_attribute("data-kind")
        PLAYS[kind](point, lambda selector: cell(selector, page))
        played[kind] += 1
    assert played.keys() == PLAYS.keys()
    assert played.total() >= 12 and played["code"] >= 3
