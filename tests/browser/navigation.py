"""Searches, links and keys."""
import json

from case import MODELS, PageCase


class Navigation(PageCase):
    def address(self, step: int) -> str:
        """Once it has caught up with the step."""
        self.browser.wait_until(f"location.hash.endsWith('step={step}')")
        return str(self.browser.evaluate("location.hash"))

    def test_search_credits_both_partners(self) -> None:
        report = self.show(f"check {MODELS}/live.pml --property answered")
        lasso = report["results"][0]["evidence"]
        wanted = [at for at, step in enumerate(lasso["steps"] + lasso["loop"], 1)
                  if any("Logger" in one["agent"] + one["text"] for one in step["statements"])]
        self.browser.press("Home")
        self.find("Logger")
        titles = []
        for count, number in enumerate(wanted, 1):
            self.sees(".current .number", str(number))
            self.sees("#matches", f"{count} of {len(wanted)}")
            titles.append(self.browser.texts(".current .title"))
            self.browser.press("Enter")
        self.assertIn(["Server: log!who", "Logger: log?last"], titles)

    def test_search_covers_both_responses(self) -> None:
        self.show(f"check {MODELS}/plant.cif --confluence")
        self.browser.press("/", *"c_done")
        self.sees("#matches", "2 matches")
        self.sees(".match .number", "5", "3")
        self.browser.press("Enter")
        self.sees("#matches", "1 of 2, in the second response")
        self.sees("#position", "3 / 5")
        self.browser.press("Enter")
        self.sees("#matches", "2 of 2, in the first response")
        self.sees("#position", "5 / 5")
        self.browser.press("Escape")
        self.find("u_arrive")
        self.sees("#matches", "1 of 1")
        self.browser.press("x")
        self.sees("#matches", "0 matches")

    def test_a_cut_run_says_so_and_keeps_its_numbers(self) -> None:
        text = b"var n: 0..150000 = 0\naction up when n < 150000 do n := n + 1"
        self.show(f"check {self.model('cut.plait', text)} --deadlock-free --engine explicit")
        self.assertIn("The first 50,000 steps are left out", self.browser.in_view(".notice")[0])
        self.find("120000")
        link = self.address(120000)
        self.browser.open(self.page.as_uri() + link)
        self.sees("#position", "120,000 / 150,000")
        self.sees(".state .value", "119999 → 120000")
        self.find("20")
        self.assertIn("Step 20 is not here", self.browser.in_view(".notice")[0])

    def test_a_link_outlasts_the_order_of_questions(self) -> None:
        one, other = "--invariant 'eating_0 <= 0'", "--invariant 'eating_1 <= 0'"
        self.show(f"check examples/philosophers.pnml {one} {other} --deadlock-free")
        self.follow(".entry", "invariant-2")
        self.browser.press("Home", "ArrowRight")
        link = self.address(1)
        self.show(f"check examples/philosophers.pnml --deadlock-free {other} {one}", link)
        self.sees(".facts dd", "eating_1 <= 0")
        self.sees(".current .number", "1")
        self.show(f"check examples/philosophers.pnml {one}", link)
        self.assertIn("which is not in this report", self.browser.in_view(".notice")[0])

    def test_a_result_links_to_its_finding_and_back_returns(self) -> None:
        self.show("check examples/phone.plait")
        self.follow("#results .entry", "solvent")
        self.browser.press("Home", "ArrowRight")
        self.follow("#results .entry", "consistency")
        self.follow(".facts a", "overlap")
        for name in ("consistency", "solvent"):
            self.browser.evaluate("history.back()")
            self.arrives_at(name)
        self.sees(".current .number", "1")

    def test_a_late_bookmark_leaves_a_new_address_alone(self) -> None:
        self.show("check examples/phone.plait")
        self.follow("#results .entry", "solvent")
        # The delay ends after the address has changed, and before the page hears of it.
        self.browser.evaluate("""player.go(0);
            location.hash = "#result=consistency";
            bookmark.write()""")
        self.arrives_at("consistency")

    def test_each_run_of_all_has_its_own_link(self) -> None:
        text = b"byte x; active proctype P() {\nif :: x = 1; x == 5\n:: x = 2; x == 6 fi }"
        self.show(f"check {self.model('two.pml', text)} --deadlock-free --all")
        first = self.browser.texts(".rests b")
        self.browser.evaluate("document.getElementById('runs').focus()")
        self.browser.press("ArrowDown")
        self.browser.wait_until("location.hash.includes('run=2')")
        self.browser.open(self.page.as_uri() + self.address(1))
        self.assertCountEqual(first + self.browser.texts(".rests b"), ["x == 5", "x == 6"])

    def test_keys_scroll_the_pane_that_has_the_focus(self) -> None:
        self.show(f"check {MODELS}/line.cif --confluence")
        position = self.browser.texts("#position")
        for pane in (".source .rows", ".state .rows"):
            node = f"document.querySelector({json.dumps(pane)})"
            before = self.browser.evaluate(f"{node}.focus(); {node}.scrollTop")
            self.browser.press("ArrowUp" if before > 0 else "ArrowDown")
            self.browser.wait_until(f"{node}.scrollTop !== {before}")
            self.sees("#position", *position)
        self.browser.press("Escape", "ArrowLeft")
        self.assertNotEqual(self.browser.texts("#position"), position)

    def test_escape_restores_an_enlarged_pane(self) -> None:
        self.show("check examples/philosophers.pnml")
        before = self.browser.boxes(".pane")
        self.browser.click(".source .enlarge")
        self.assertGreater(self.browser.boxes(".source")[0]["width"], 1300)
        self.browser.press("Escape")
        self.assertEqual(self.browser.boxes(".pane"), before)
