"""Each kind of result is on the page, and says what the model does."""
from xml.sax.saxutils import escape

from case import PageCase
from chromium import Chromium

HOSTILE = ['</script><script>alert(1)</script>', '<img src=x onerror=alert(1)>', '<!--<script>',
           '"\'&amp;\\N\\', '{{data}} {{text}} ${alert(1)}', '</pre></title></svg>]]>',
           '__proto__', '\u05d0\U0001F600 name']


class Contents(PageCase):
    def marking(self) -> set[str]:
        return set(self.browser.texts(".has-token text:first-of-type"))

    def test_waveforms(self) -> None:
        self.show("check examples/circuits/halver.g")
        self.sees(".waves .decisive", "ack", "half", "ack", "half")
        self.browser.click(".waves rect")
        self.sees("#position", "0 / 5")

    def test_net(self) -> None:
        self.show("check examples/philosophers.pnml --one-safe --deadlock-free --engine unfold")
        self.sees("nav .badge", "holds", "violated")
        self.sees("#position", "3 / 3")
        self.assertEqual(self.marking(), {"waiting_0", "waiting_1", "waiting_2"})
        self.browser.press("Home", "ArrowRight")
        self.sees(".current .title", "take_left_0")
        self.sees(".source .cited .number", "19")
        self.sees(".node.fired text", "take_left_0")
        self.assertEqual(self.marking(),
                         {"waiting_0", "thinking_1", "fork_1", "thinking_2", "fork_2"})
        self.sees(".state .changed", "1 → 0", "0 → 1", "1 → 0")
        self.browser.click(".drawing .node", "take_left_2")
        self.browser.click("#past")
        self.sees(".unrelated .title", "take_left_0", "take_left_1")

    def test_prefix(self) -> None:
        self.show("unfold examples/mutex.ll_net")
        self.assertEqual(self.marking(), {"idle_0", "idle_1", "turn_0"})
        self.browser.click(".drawing .node", "enter_alone_0")
        self.assertCountEqual(self.browser.texts(".node.fired text:first-of-type"),
                              ["ask_0", "give_turn_0", "enter_alone_0"])
        self.assertEqual(self.marking(), {"critical_0", "idle_1", "turn_1"})

    def test_lanes(self) -> None:
        self.show("check examples/commit.plait --engine explicit")
        self.sees(".legend span", "voter(0)", "voter(1)", "voter(2)", "coordinator")
        self.sees(".unrelated .title", "voter(2).vote")
        self.sees(".steps .row:has(.bar) .title", "report(0)", "report(1)")
        self.sees(".node.fired text", "coordinator.commit")
        self.assertIn("coordinator.heard=3", self.marking())
        self.assertIn("@coordinator.commit -> forall", self.browser.texts("dd")[0])

    def test_lasso(self) -> None:
        report = self.show("check examples/philosophers.pnml --ltl 'G F eating_0 >= 1'")
        lasso = report["results"][0]["evidence"]
        self.sees(".steps .title", "start",
                  *(step["action"] for step in lasso["steps"] + lasso["loop"]))
        self.sees(".marked .number", *([str(len(lasso["steps"]))] if lasso["loop"] else []))

    def test_diagnosis(self) -> None:
        self.show("diagnose examples/fibre_ring.plait --fault 'laser(0).burn' --engine explicit"
                  " --observe 'receiver(_).alarm' --seen 'receiver(1).alarm'")
        self.assertCountEqual(self.browser.texts("nav .badge")[-2:], ["holds", "possible"])
        self.sees(".steps .title", "start", "laser(0).burn", "receiver(1).lose",
                  "receiver(1).alarm")

    def test_twins(self) -> None:
        report = self.show("check examples/fibre_ring.plait --diagnosable 'laser(0).burn'"
                           " --observe 'receiver(_).alarm'")
        twins = report["results"][0]["evidence"]
        titles = []
        for run in (twins["faulty"], twins["sound"]):
            titles += ["start", *(step["action"] for step in run["steps"] + run["loop"])]
        self.sees(".steps .title", *titles)

    def test_divergence(self) -> None:
        self.show("check examples/crossing.cif")
        self.assertCountEqual(self.browser.texts(".current .title"),
                              ["main.c_green", "side.c_green"])
        first, second = self.browser.evaluate(
            "[...document.querySelectorAll('.steps')].map(n => n.getBoundingClientRect().toJSON())")
        self.assertTrue(first["top"] == second["top"] and first["right"] < second["left"])
        self.browser.press("ArrowLeft")
        self.sees(".differs")
        self.browser.press("End")
        self.sees(".differs .name", "main", "side")

    def test_findings(self) -> None:
        self.show("check examples/phone.plait")
        self.sees("#findings .entry .badge", "reachable", "reachable", "note", "unreachable")
        self.browser.click("input[name=reachable]")
        self.browser.click("input[name=note]")
        self.sees("#findings .entry bdi", "gap(phone.dial)")
        self.browser.click("input[name=reachable]")
        self.follow(".entry", "overlap")
        self.sees(".source .row.subject .number", "12", "13")
        self.assertIn("balance", self.browser.texts("dd")[0])

    def test_promela(self) -> None:
        self.show("check examples/lossy_link.pml --assertions --engine explicit --search breadth")
        self.sees(".current .effect.fails", "fails")
        self.assertIn("assert(", self.browser.texts(".current .line:has(.fails) .title")[0])
        self.browser.press("Home")
        self.browser.click(".state .row", "forth")
        self.assertIn("empty → [data,1,1]", self.browser.texts(".state .changed"))
        self.sees(".source mark", "forth ! data(item % 2, item)")

    def test_long_run(self) -> None:
        text = b"""var a: 0..5000 = 0\nvar b: 0..5000 = 0
            agent left { up: when a == b and a < 5000 do a := a + 1 }
            agent right { follow: when b < a do b := b + 1 }"""
        self.show(f"check {self.model('long.plait', text)} --deadlock-free --engine explicit")
        self.sees("#position", "10,000 / 10,000")
        self.assertLess(self.browser.evaluate("document.querySelectorAll('*').length"), 1000)
        self.browser.press("/")
        self.browser.press(*"a := 4321")
        self.browser.press("Enter", "Escape", "ArrowLeft")
        self.sees(".current .number", "8,640")
        self.sees(".state .value", "4320", "4319 → 4320")
        self.browser.evaluate("document.querySelector('.steps .rows').scrollTop = 0")
        self.browser.settle()
        self.browser.click(".steps .row", "b := 2")
        self.sees("#position", "4 / 10,000")
        self.browser.open(self.page.as_uri() + "#result=deadlock-free&step=7777")
        self.sees(".state .value", "3888 → 3889", "3888")

    def test_hostile_names(self) -> None:
        def node(kind: str, at: int, more: str = "") -> str:
            name = f"<name><text>{escape(HOSTILE[at])}</text></name>"
            return f'<{kind} id="{kind}{at}">{name}{more}</{kind}>\n'

        net = node("place", 0, "<initialMarking><text>1</text></initialMarking>")
        for at in range(1, len(HOSTILE)):
            net += node("place", at) + node("transition", at)
            net += f'<arc id="a{at}" source="place{at - 1}" target="transition{at}"/>\n'
            net += f'<arc id="b{at}" source="transition{at}" target="place{at}"/>\n'
        text = f"""<pnml><![CDATA[{HOSTILE[0]}]]>
            <net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet">
            <page id="g">{net}</page></net></pnml>"""
        name = f"{HOSTILE[1]}{{{{data}}}}\u202e.pnml"
        self.show(f"check {self.model(name, text.encode())} --deadlock-free")
        self.sees("h1", str(self.folder / name).replace("\u202e", "\ufffd"))
        self.sees(".steps .title", "start", *HOSTILE[1:])
        self.browser.press("Home")
        for place in HOSTILE:
            self.assertEqual(self.marking(), {place})
            self.assertIn(place, self.browser.texts(".state .name"))
            self.browser.press("ArrowRight")
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('script, img').length"),
                         2)

    def test_odd_bytes(self) -> None:
        # Latin-1 before the span, CRLF, a line of several rows, and a file too large to show whole.
        text = (b"// filler\r\n" * 120_000 + b"agent p { states a, b /* \xe9\xa9 " +
                "é😀".encode() * 100 + b" */ go: a -> b }\r\n")
        self.show(f"check {self.model('odd.plait', text)} --deadlock-free")
        self.sees(".source mark", "go: a -> b")
        self.sees(".source .links button", "line 120001")
        self.assertLess(self.page.stat().st_size, 100_000)

    def test_without_scripts(self) -> None:
        self.show("check examples/philosophers.pnml")
        if not isinstance(self.browser, Chromium):
            self.skipTest("only Chromium lets its driver block scripts")
        self.browser.leave()
        self.browser.call("Emulation.setScriptExecutionDisabled", value=True)
        try:
            self.browser.navigate(self.page.as_uri())
        finally:
            self.browser.call("Emulation.setScriptExecutionDisabled", value=False)
        self.assertIn("deadlock-free: violated", self.browser.texts("#plain")[0])

    def test_every_entry_opens(self) -> None:
        for command in ["check examples/mutex.ll_net --quasi-live --live --explain",
                        "check examples/phone.plait --static",
                        "simulate examples/requirements/queue.plait --cover",
                        "simulate examples/leader.pml",
                        "audit examples/reduction/forming_paths.plait"
                        " --ample examples/reduction/forming_paths.ample"]:
            self.show(command)
            for at, name in enumerate(self.browser.each(".entry", "node.title")):
                self.browser.evaluate(f"document.querySelectorAll('.entry')[{at}].click()")
                self.browser.wait_until(
                    f"document.querySelectorAll('.entry')[{at}].ariaCurrent === 'true'")
                self.browser.press("Home")
                self.sees("h2 bdi", name)
            self.assertEqual(self.browser.errors, [], command)
