"""One person at the site, who knows only what its pages show."""

import re
import traceback
from urllib.parse import urlencode, urljoin

from django.test import Client

from rules.errors import Invalid
from tests.careless import checks, filling
from tests.careless.pages import Page, changes_in

OFF_LIMITS = re.compile(r"^/(accounts|static|api)/|^/account/delete")
"""Signing out or closing the account would only end the game for that player."""

MOST_MENDING = 5


def shape(text):
    return re.sub(r"\d+", "N", re.sub(r"\?\S*", "", str(text)))


class Player:
    def __init__(self, game, role, user, gang=None):
        self.gang, self.page = gang, None
        self.game, self.role, self.user, self.random = game, role, user, game.random
        self.client = Client(raise_request_exception=False)
        if user:
            self.client.force_login(user)
        self.tabs = []

    def _load(self, url, data=None, referer=""):
        self.game.counts["requests"] += 1
        send = self.client.get if data is None else self.client.post
        response = send(url, data, headers={"Referer": f"http://testserver{referer}"})
        if response.status_code >= 500:
            trace = traceback.format_exception(response.exc_info[1]) if response.exc_info else [""]
            self.game.fault(f"Server error at {shape(url)}: {trace[-1]}", "".join(trace[-8:]))
        if response.status_code in (301, 302, 303):
            onward = urljoin(url, response["Location"]).removeprefix("http://testserver")
            assert onward.startswith("/"), f"{url} leads off the site, to {onward}"
            return self._load(onward.partition("#")[0], referer=referer)
        is_page = response.get("Content-Type", "").startswith("text/html")
        if response.streaming:
            b"".join(response)
        self.page = Page(url, response.status_code, response.text if is_page else "", data is None)
        self.read_at = len(self.game.steps)
        return self.page

    def open(self, url, offered_on=None):
        self.game.note(f"{self.role} opens {url}")
        self.game.raised.clear()
        page = self._load(url)
        if offered_on and (page.status in range(400, 500) or page.refusals):
            why = " ".join(page.refusals) or page.status
            where = f"{shape(url)}, linked from {shape(offered_on.url)}"
            self.game.fault(f"Offered but refused: {where}: {why}")
        return page

    def follow(self, page, pattern=""):
        links = [url for url in page.links if re.search(pattern, url) and not OFF_LIMITS.match(url)]
        is_fresh = self.read_at == len(self.game.steps)
        return self.open(self._pick(links), is_fresh and page) if links else None

    def choose(self, page, pattern=""):
        buttons = [
            button
            for button in page.buttons
            if re.search(pattern, str(button)) and not OFF_LIMITS.match(button.action)
            if button != button.form.refresh
        ]
        return self._pick(buttons) if buttons else None

    def _pick(self, offers):
        """A hundred of one kind count as one, and the kinds that are seldom tried come first."""
        kinds = {}
        for offer in offers:
            kinds.setdefault(shape(str(offer).partition(" “")[0]), []).append(offer)
        tried = self.game.tried
        (kind,) = self.random.choices(list(kinds), [1 / (1 + tried[kind]) for kind in kinds])
        tried[kind] += 1
        return self.random.choice(kinds[kind])

    def _send(self, button, typed):
        self.game.note(f"{self.role} presses {button} {typed or ''}")
        self.game.raised.clear()
        data, referer = button.sends(typed), button.form.page.url
        for file in (each for sent in typed.values() for each in sent if hasattr(each, "seek")):
            file.seek(0)
        if button.form.is_post:
            page = self._load(button.action, data, referer)
        else:
            page = self._load(f"{button.action.partition('?')[0]}?{urlencode(data, True)}")
        if said := page.refusals or page.objections:
            self.game.note(f"  and reads: {' '.join(said)}")
        return page

    def prepare(self, button, whim):
        """Fill in the form. One with a preview is worked at until the preview has no objection."""
        typed = filling.fill(button.form, self.random, whim)
        for attempt in range(MOST_MENDING if button.form.refresh else 0):
            if not typed and button.form.page.objections:
                typed = filling.mend(button.form, self.random)
            if not typed:
                break
            page = self._send(button.form.refresh, typed)
            same = [each for each in page.buttons if str(each) == str(button)]
            if not same:
                break
            # The first answers bring up more questions.
            more = attempt < 2 and not page.objections and self.random.random() < 2 * whim
            button, typed = same[0], {}
            if more:
                typed = filling.fill(button.form, self.random, whim / 2)
        return button, filling.fill(button.form, self.random, 0) | typed

    def press(self, button, typed, is_fresh=True, twice=False):
        game, before = self.game, self.game.books
        page = self._send(button, typed)
        is_refused = page.status in range(400, 500) or bool(page.refusals)
        if is_fresh and is_refused and not self._is_own_doing(button, typed, page):
            why = " ".join(page.refusals) or page.status
            game.fault(f"Offered but refused: {shape(button)}: {why}")
        elif is_fresh and button.node.get("name") == "chore" and page.is_a_dead_end:
            game.fault(f"Offered but refused: {shape(button)}: {' '.join(page.objections)}")
        game.check(self.user)
        if game.books != before and not is_refused:
            self._compare_with_preview(button, typed, before, is_fresh)
        if twice:
            once = game.books
            self._send(button, typed)
            game.check(self.user)
            if once != before and game.books != once:
                game.fault(f"Sent twice, it counted twice: {shape(button)}")
        return page

    def _is_own_doing(self, button, typed, page):
        form = button.form
        blanks = [each for each in form.blanks if not re.match(r"d\.|overrule", each.name)]
        if page.status != 200:
            return False
        if form.refresh:
            # The page had said that the game seems to be reported, and asked for a tick.
            if any(
                each.name == "rematch" and not typed.get(each.name, each.default) for each in blanks
            ):
                return True
            # Or it had given this very reason, about something that was chosen.
            if blanks and page.refusals and set(page.refusals) <= set(form.page.notices):
                return not form.page.is_as_opened
            # Or it had objected, and asked for a reason to overrule that.
            if form.page.objections and any(
                each.name == "overrule" and not any(typed.get(each.name, each.default))
                for each in form.blanks
            ):
                return True
            has_input = blanks or any(any(each.default) for each in form.blanks)
            return bool(typed.keys() - {"reason"} or (form.page.objections and has_input))
        causes = [each for each in self.game.raised if each.message in page.refusals]
        is_input = all(isinstance(each, Invalid) or each.field for each in causes)
        was_written = any(each.name in typed and each.kind == "number" for each in blanks)
        return bool(blanks) and (is_input or was_written)

    def _compare_with_preview(self, button, typed, before, is_fresh):
        """A stale page is held to its preview only where its form carries a digest of it."""
        form, names = button.form, {each.name for each in button.form.fields}
        if not (is_fresh or names & {"digest", "agreed"}):
            return
        if form.refresh:
            if typed.keys() - {"reason"} or button.node.get("value") != "send":
                return
            scope = form.node
        elif "digest" in names and button.node.text == "Approve":
            scope = form.node.within("article", "main")
        elif "agreed" in names or button.action.endswith("/undo/"):
            scope = form.page.root
        else:
            return
        shown = changes_in(scope)
        if "still to be rolled" in scope.text or not shown:
            return
        self.game.counts["previews"] += 1
        outcomes = checks.entered(before, self.game.books, self.user)
        gangs = {gang for gang, _ in shown}
        if form.refresh:
            agrees = any(shown == {line for line in each if line[0] in gangs} for each in outcomes)
        else:
            agrees = shown <= set().union(*outcomes)
        if not agrees:
            nearest = min(outcomes, key=lambda each: len(each ^ shown), default=set())
            detail = (
                f"Only shown: {sorted(shown - nearest)}\nOnly entered: {sorted(nearest - shown)}"
            )
            self.game.fault(f"Not what was previewed: {shape(button)}", detail)

    def use(self, button, whim, may_stray=True):
        """Press it, and go on through whatever form or question it leads to."""
        for _ in range(3):
            button, typed = self.prepare(button, whim)
            luck = self.random.random() if may_stray else 1
            if luck < 0.1:
                self.game.note(f"{self.role} leaves a tab open at {button}")
                self.tabs.append((button, typed))
                return
            if is_late := luck < 0.13:
                self.game.wait()
            page = self.press(button, typed, not is_late, self.random.random() < 0.25)
            is_a_form = "/orders/" in page.url and not button.form.refresh
            leads_on = page.is_a_question or is_a_form
            if not leads_on:
                return
            if not (button := self.choose(page, "Yes, go ahead|do=send")):
                return

    def return_to_a_tab(self):
        button, typed = self.tabs.pop(self.random.randrange(len(self.tabs)))
        self.game.note(f"{self.role} comes back to an old tab")
        self.game.counts["stale"] += 1
        page = self.press(button, typed, is_fresh=False)
        if page.is_a_question:
            self.use(self.choose(page, "Yes, go ahead"), 0)

    def run(self, errand, whim=0.0, may_stray=True):
        """Follow the errand's links, and press its button. Return whether it could be done."""
        own = self.gang.get_absolute_url() if self.gang else "/gangs/"
        *trail, wanted = (part.replace("OWN", own) for part in errand)
        page, links = self.page, self.page.links if self.page else []
        if not (links and self.game.home in links and any(re.search(trail[0], u) for u in links)):
            page = self.open(self.game.home)
        for pattern in trail:
            if not (page := self.follow(page, pattern)):
                return False
        if button := self.choose(page, wanted):
            self.use(button, whim, may_stray)
        return bool(button)

    def wander(self, whim):
        start = self.random.choice([self.game.home] * 8 + ["/", self.game.invitation])
        page = self.open(start)
        for _ in range(6):
            if self.random.random() < 0.45 and (button := self.choose(page)):
                self.use(button, whim)
                return
            if not (page := self.follow(page)):
                return
