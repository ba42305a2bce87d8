"""Opens pages and images in Firefox, through its own Marionette protocol. FIREFOX names another."""

import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

from support.browser import Browser

PREFERENCES = {
    "marionette.port": 0,  # any free one, on the loopback address
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.prefersReducedMotion": 1,
}
KEYS = {"Enter": "\ue006", "Escape": "\ue00c", "ArrowUp": "\ue013", "ArrowDown": "\ue015"}
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
WATCH = Path(__file__).with_name("watch_canvas.js").read_text() + """
    window.problems = [];
    addEventListener("error", (event) => problems.push(event.message));"""


class Marionette:
    """A running Firefox. Each message is its length, a colon and JSON."""

    def __init__(self, folder):
        program = shutil.which(os.environ.get("FIREFOX", "firefox-esr"))
        assert program, "the browser tests need firefox-esr on PATH"
        (folder / "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()))
        with open(folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [program, "--headless", "--offline", "--marionette", "--no-remote", "--profile",
                 folder], stdout=log, stderr=log, env={**os.environ, "HOME": str(folder)})
        self.stream = None
        self.folder = folder

    def connect(self):
        port, deadline = self.folder / "MarionetteActivePort", time.monotonic() + 120
        while not (port.exists() and port.read_text()):
            assert self.process.poll() is None and time.monotonic() < deadline, (
                self.folder / "log").read_text()
            time.sleep(0.05)
        with socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()
        self.send("NewSession", unhandledPromptBehavior="ignore")

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error["message"]
        return result.get("value") if isinstance(result, dict) else result

    def close(self):
        self.process.terminate()
        self.process.wait()
        if self.stream:
            self.stream.close()


class Firefox(Browser):
    """The part of a Browser that the main paths need. Selectors are plain CSS."""

    def __init__(self, flamegrind, folder, marionette):
        super().__init__(flamegrind, folder)
        self.send = marionette.send

    def call(self, method, *values):
        return getattr(self, "do_" + method.replace(".", "_"))(*values)

    def do_open(self, url, fragment, options):
        self.send("Navigate", url="about:blank")
        self.send("SetWindowRect", **options["viewport"])
        self.send("Navigate", url=url + fragment)
        self.send("ExecuteScript", script=WATCH, args=[])
        # The watch comes too late for the first painting.
        self.wait_for("!document.getElementById('loading')?.innerText.startsWith('Reading') ||"
                      " document.getElementById('loading').hidden")
        self.evaluate("dispatchEvent(new Event('resize'))")

    def do_problems(self):
        return self.evaluate("problems.splice(0)")

    def do_evaluate(self, expression):
        return self.send("ExecuteScript", script=f"return ({expression});", args=[])

    def act(self, kind, *actions):
        self.send("PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def do_keyboard_press(self, key):
        value = KEYS.get(key, key)
        self.act("key", *({"type": way, "value": value} for way in ("keyDown", "keyUp")))

    def do_keyboard_insertText(self, text):
        self.press(*text)

    def do_mouse_move(self, x, y):
        self.act("pointer", {"type": "pointerMove", "x": round(x), "y": round(y)})

    def do_mouse_click(self, x, y):
        self.do_mouse_move(x, y)
        self.act("pointer", *({"type": way, "button": 0} for way in ("pointerDown", "pointerUp")))

    def do_click(self, selector):
        found = self.send("FindElement", using="css selector", value=selector)
        self.send("ElementClick", id=found[ELEMENT])

    def do_goBack(self):
        self.send("Back")

    def answer_prompt(self, text):
        """Answers the prompt that is open."""
        self.send("SendAlertText", text=text)
        self.send("AcceptAlert")
