"""A page with one capacity lab, and a reader to use it."""

import re

PAGE = """# Capacity

{try}`Eight <capacity {"degree": 8}>`

```{lab} capacity
:label: c
A lab.
```

{try}`Peek <c {"split": "shift", "reveal": true}>` and
{try}`move on <c {"split": "shift", "degree": 1}>`.
"""


class Reader:
    def __init__(self, page, address):
        self.page = page
        page.goto(address, wait_until="domcontentloaded")
        self.lab = page.locator("#c")
        self.readout = self.lab.locator(".readout")
        self.error = self.lab.get_by_role("alert")

    def type(self, label, text):
        box = self.lab.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press("Enter")
        return box

    def press(self, name):
        self.lab.get_by_role("button", name=name).click()

    def has(self, *settings):
        self.page.wait_for_function(
            """wanted => { const {link, phase} = document.getElementById("c").dataset;
            return phase !== "busy" && wanted.every(part => link.split("&").includes(part)) }""",
            arg=list(settings),
        )


def hold_python(page):
    """Keeps the runtime's files from arriving until the returned function is called."""
    held = []
    pattern = re.compile(r"/assets/(?!main|frames).*\.js")
    page.route(pattern, lambda route: held.append(route))

    def release():
        for route in held:
            route.continue_()
        page.unroute(pattern)

    return release
