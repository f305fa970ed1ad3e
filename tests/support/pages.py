"""What a person does on a page."""

import re
import shutil
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

# The headless shell is the same engine without the windows, for half the CPU.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")

# Only the rules that can find a serious fault are run, and only their faults are sent back.
AUDIT = """axe.run({
    resultTypes: ["violations"],
    rules: Object.fromEntries(axe._audit.rules
        .filter(rule => ["minor", "moderate"].includes(rule.impact))
        .map(rule => [rule.id, {enabled: false}])),
}).then(found => found.violations.map(fault => `${fault.id}: ${fault.nodes[0].html}`))"""


def find_chromium():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def tap(page, name):
    button, link = (page.get_by_role(role, name=name) for role in ("button", "link"))
    button.or_(link).first.click()
    # A live form whose preview is unanswered first asks whether the server is in reach.
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)


def pick(page, question, answer):
    page.get_by_role("group", name=question).get_by_label(answer, exact=True).check()


def check_page(page):
    """No serious accessibility fault, and no sideways scrolling."""
    page.wait_for_load_state()
    assert page.evaluate(f"{AXE_SCRIPT};{AUDIT}") == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def enter_code(page, mail):
    code = re.search(r"^\s*([A-Z0-9-]{6,})\s*$", mail.get_content(), re.MULTILINE)[1]
    page.get_by_label("Code").fill(code)
    tap(page, "Confirm")


def set_text_size(page, percent):
    """As the browser's own setting does, which media queries follow too."""
    sizes = {"standard": 16 * percent // 100, "fixed": 13 * percent // 100}
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": sizes})
    size = page.evaluate("getComputedStyle(document.documentElement).fontSize")
    assert size == f"{sizes['standard']}px"


def layout_faults(page):
    """Sideways scrolling, and text that overlaps other text or is squeezed into a sliver."""
    page.evaluate("document.fonts.ready.then(() => null)")
    return page.evaluate(Path(__file__).with_name("layout_faults.js").read_text())
