"""The same reading in the system's Firefox and WebKit."""

import time

import pytest

WHERE = "JSON.stringify([location.href, history.state, document.activeElement.value])"


def until(tab, condition):
    deadline = time.monotonic() + 30
    ask = f"(() => {{ try {{ return String(!!({condition})) }} catch {{ return '' }} }})()"
    while tab.evaluate(ask) != "true":
        assert time.monotonic() < deadline, (condition, tab.evaluate(WHERE))
        time.sleep(0.1)


def do(tab, statements):
    """After the answer, since the statements may leave the page."""
    tab.evaluate(f"String(setTimeout(() => {{ {statements} }}, 20))")
    time.sleep(0.3)


def one(selector):
    return f"document.querySelector({selector!r})"


def at(ending):
    return f"location.href.endsWith({ending!r}) && document.readyState == 'complete'"


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_navigation_previews_search_and_back(system_tab, book, host, engine):
    field, dialog = one(".search input"), one("dialog.search")
    with system_tab(engine) as tab:
        for root in [host(book), f"{book.as_uri()}/"]:
            tab.navigate(f"{root}languages.html")
            do(tab, f"{one('a[rel=prev]')}.click()")
            until(tab, at("week2/heat.html"))

            hover = "dispatchEvent(new PointerEvent('pointerover', {bubbles: true}))"
            do(tab, f"{one('a[data-preview$=rod]')}.{hover}")
            until(tab, f"{one('.preview img')}.naturalWidth == 320")

            do(tab, f"{one('.book-open')}.click()")
            until(tab, f"{one('.book-pages [aria-current=page]')}.checkVisibility()")
            do(tab, f"{one('.book-search')}.click()")
            do(tab, f"{field}.value = '误差估计'; {field}.dispatchEvent(new Event('input'))")
            until(tab, f"{one('.search mark')}.textContent == '估计'")
            do(tab, f"{one('.search-results a')}.click()")
            until(tab, at("languages.html#%E7%83%AD%E4%BC%A0%E5%AF%BC"))
            until(tab, "[...CSS.highlights.get('found')].join() == '估计,误差'")

            do(tab, "history.back()")
            until(tab, f"{dialog}.open && {field}.value == '误差估计' && {one('.search mark')}")
            do(tab, "history.back()")
            until(tab, f"!{dialog}.open && {at('week2/heat.html')}")
