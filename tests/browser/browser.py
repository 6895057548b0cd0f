"""What the tests do with a browser, whichever it is."""
import json
import os
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

NOBODY = 65534
PATIENCE = 60


def start(command: list[str], home: Path, **more: Any) -> "subprocess.Popen[bytes]":
    """In a home of its own, and not as root, for whom browsers have no sandbox."""
    user = NOBODY if os.getuid() == 0 else None
    if user:
        for path in (home, *home.rglob("*")):
            os.chown(path, user, user)
    return subprocess.Popen(command, user=user, group=user, cwd=home, **more,
                            env={"HOME": str(home), "TMPDIR": str(home), "PATH": os.defpath})


class Browser(ABC):
    """One tab. Since it last opened a page, it has made `requests` and had `errors`."""

    requests: list[str]
    errors: list[Any]

    @abstractmethod
    def navigate(self, address: str) -> None:
        """Returns once the page has loaded."""

    @abstractmethod
    def evaluate(self, script: str) -> Any:
        """Awaits a promise. The value must have a form in JSON."""

    @abstractmethod
    def click_at(self, x: int, y: int) -> None: ...

    @abstractmethod
    def press(self, *keys: str) -> None:
        """Each is a character, or a name such as Enter."""

    @abstractmethod
    def resize(self, width: int, height: int) -> None: ...

    @abstractmethod
    def screenshot(self) -> bytes: ...

    @abstractmethod
    def close(self) -> None: ...

    def leave(self) -> None:
        # A page rewrites its address after a delay. Firefox's driver would take that for the end
        # of this navigation, and then never answer the next.
        self.evaluate("history.replaceState = () => {}; null")
        self.navigate("about:blank")

    def open(self, address: str) -> None:
        self.leave()
        self.requests, self.errors = [], []
        self.navigate(address)
        self.settle()

    def settle(self) -> None:
        self.evaluate("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")

    def wait_until(self, condition: str) -> None:
        assert self.evaluate(f"""new Promise(done => {{
            setTimeout(done, {PATIENCE * 500}, false);
            const poll = () => ({condition}) ? done(true) : setTimeout(poll, 10);
            poll(); }})"""), f"it never came to {condition}"

    def each(self, selector: str, expression: str) -> list[Any]:
        """Its value for each `node` that is displayed."""
        found: list[Any] = self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            f".filter(node => node.getClientRects().length > 0).map(node => {expression})")
        return found

    def texts(self, selector: str) -> list[str]:
        return self.each(selector, "node.textContent")

    def boxes(self, selector: str) -> list[dict[str, float]]:
        return self.each(selector, "node.getBoundingClientRect().toJSON()")

    def in_view(self, selector: str) -> list[str]:
        """The texts of those of which nothing is cut off, covered or outside the window."""
        whole = self.each(selector, """{
            const text = document.createRange();
            text.selectNodeContents(node);
            const pane = node.closest(".rows, .frame") ?? node;
            const shows = (x, y) => pane.contains(document.elementFromPoint(x, y));
            return [...text.getClientRects()].every(({left, top, right, bottom, width}) =>
                width < 2 || (shows(left + 1, top + 2) && shows(right - 1, bottom - 2)))
                && node.scrollWidth <= Math.max(node.clientWidth, node.offsetWidth ?? Infinity) + 1
                ? node.textContent : null; }""")
        return [text for text in whole if text is not None]

    def click(self, selector: str, text: str = "") -> None:
        x, y = self.evaluate(f"""{{
            const node = [...document.querySelectorAll({json.dumps(selector)})]
                .find(node => node.textContent.includes({json.dumps(text)}));
            node.scrollIntoView({{block: "nearest"}});
            const box = node.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2] }}""")
        self.click_at(round(x), round(y))
        self.settle()
