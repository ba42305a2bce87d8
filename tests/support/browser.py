"""Opens pages and images in Chromium, through Playwright. CHROMIUM names another browser."""

import atexit
import functools
import json
import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace


@functools.cache
def driver():
    """The one browser of this test process."""
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert chromium, "the browser tests need chromium on PATH"
    process = subprocess.Popen(["node", Path(__file__).with_suffix(".js"), chromium],
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
    atexit.register(process.communicate)
    return process


def call(method, *values):
    """Calls a method of Playwright's page, such as "click" or "keyboard.press"."""
    print(json.dumps([method, *values]), file=driver().stdin, flush=True)
    line = driver().stdout.readline()
    assert line, "the browser did not start; has `npm ci --prefix tests` been run?"
    reply = json.loads(line)
    assert "error" not in reply, reply["error"]
    return reply.get("value")


class Browser:
    """What a user does to the open file, and what they then see."""

    call = staticmethod(call)

    def __init__(self, flamegrind, folder):
        self.flamegrind = flamegrind
        self.folder = folder
        self.is_open = False

    def check(self):
        """No console message, uncaught error or request for anything else is allowed."""
        problems = self.call("problems") if self.is_open else []
        assert not problems, problems

    def open(self, name, fragment="", width=1400, height=900, **options):
        self.check()
        options["viewport"] = {"width": width, "height": height}
        self.call("open", (self.folder / name).as_uri(), fragment, options)
        self.is_open = True
        if name.endswith(".html"):
            self.wait_for("window.painted || /could not/.test(document.body.innerText)")
            self.check()
        return self

    def render(self, text, *arguments, to="page.html", **options):
        """Renders a profile or folded text, and opens the result."""
        self.flamegrind("render", "-o", to, *arguments, "-", input=text)
        return self.open(to, **options)

    def evaluate(self, expression):
        return self.call("evaluate", expression)

    def wait_for(self, condition):
        # Playwright's own way to wait needs eval, which the page's security policy forbids.
        self.evaluate(f"""new Promise((done, fail) => {{
            setTimeout(() => fail(new Error("the condition never held")), 60000);
            (function look() {{ ({condition}) ? done() : requestAnimationFrame(look); }})();
        }})""")

    def each(self, selector, expression):
        """An expression of `e`, for each visible element that a selector finds."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             f".filter((e) => e.checkVisibility()).map((e) => {expression})")

    def texts(self, selector):
        found = self.each(selector, "e.innerText ?? e.textContent")
        return [" ".join(text.split()) for text in found]

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def terms(self, selector):
        return dict(zip(self.texts(f"{selector} dt"), self.texts(f"{selector} dd")))

    def table(self):
        """The rows of the table of functions, by name."""
        rows = self.each("#functions tbody tr", "[...e.cells].map((cell) => cell.textContent)")
        return {name: cells for name, *cells in rows}

    def press(self, *keys):
        for key in keys:
            self.call("keyboard.press", key)

    def click(self, selector):
        self.call("click", selector)

    def click_button(self, text):
        self.click(f"button:text-is({json.dumps(text)}):visible")

    def search(self, query):
        self.press("/")
        self.call("keyboard.insertText", query)

    def boxes(self, label=""):
        """The boxes on the canvas whose labels contain a text, from the root outwards."""
        painted = self.evaluate("new Promise((done) => requestAnimationFrame(() => done(painted)))")
        return [SimpleNamespace(**{"outlined": False, "hatched": False, **box})
                for box in painted if label in box["label"]]

    def box(self, label, which=0):
        return self.boxes(label)[which]

    def shares(self):
        """Each box as its label and its rounded percentage of the width, a list for each row."""
        boxes = self.boxes()
        rows = {}
        for box in boxes:
            share = round(100 * (box.width + 1) / (boxes[0].width + 1))
            rows.setdefault(box.y, []).append((box.label, share))
        return list(rows.values())

    def point_at(self, action, label, which):
        box = self.box(label, which)
        (corner,) = self.each("#canvas", "e.getBoundingClientRect().toJSON()")
        self.call(action, corner["x"] + box.x + box.width / 2, corner["y"] + box.y + 10)

    def hover_box(self, label, which=0):
        self.point_at("mouse.move", label, which)

    def click_box(self, label, which=0):
        self.point_at("mouse.click", label, which)
