"""What a careless person puts in a form. It is always something that a browser would send."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

WORDS = ("Oops", "Wrong crews", "Señor <b>Grim</b> & 'Sons'", "0", "=1+1", " padded ", "Ash Rats")
DICE = ("1", "3", "6", "6", "1 1", "4 2", "6 6", "62", "66", "11", "9", "six")
NUMBERS = (0, 1, 1, 2, 3, 5, 10, 25, 60, 150, 900, 5000, -1, -40)
SHEET = b"Gang,Rating,Credits\nAsh Rats,950,40\nNew Blood,1000,0\n"


def anything(blank, random):
    kind, node = blank.kind, blank.node
    if kind == "checkbox":
        count = random.choice((0, 1, 1, 1, 1, 2, len(blank.options)))
        count = min(max(count, "required" in node.attrs), len(blank.options))
        picked = random.sample(blank.options, count)
        return [each for each in blank.options if each in picked]
    if kind in ("radio", "select"):
        options = [each for each in blank.options if each or "required" not in node.attrs]
        return [random.choice(options)] if options else []
    if kind == "number":
        least, most = float(node.get("min") or "-inf"), float(node.get("max") or "inf")
        return [str(int(min(max(random.choice(NUMBERS), least), most)))]
    if kind in ("date", "datetime-local", "time"):
        moment = timezone.now() + timedelta(days=random.choice((-30, -8, -2, -1, 0, 0, 1, 3, 9)))
        forms = {"date": "%Y-%m-%d", "time": "%H:%M", "datetime-local": "%Y-%m-%dT%H:%M"}
        return [max(moment.strftime(forms[kind]), node.get("min"))]
    if kind == "file":
        return [SimpleUploadedFile("gangs.csv", SHEET)]
    if kind in ("email", "url"):
        return ["friend@example.org" if kind == "email" else "https://example.invalid/"]
    text = random.choice(DICE if node.get("inputmode") == "numeric" else WORDS)
    return [text[: int(node.get("maxlength") or 100)]]


def fill(form, random, whim):
    """Whatever is required, and each other field with a chance of `whim`."""
    typed = {}
    for blank in form.blanks:
        is_owed = "required" in blank.node.attrs and not any(blank.default)
        # Most dice are left to the server.
        if is_owed or random.random() < (whim / 3 if blank.name.startswith("d.") else whim):
            typed[blank.name] = anything(blank, random)
    return typed


def mend(form, random):
    """Have another go at a form whose preview objects."""
    typed, unanswered = fill(form, random, 0), []
    for blank in form.blanks:
        holder = blank.node.within("div", "fieldset")
        holder = blank.node.within("fieldset") if "picks" in holder.classes else holder
        if holder and "field" in holder.classes and holder.find("p", style="fault"):
            typed[blank.name] = [""] if blank.kind == "text" else anything(blank, random)
        elif blank.options and not any(blank.default):
            unanswered.append(blank)
    if not typed:
        needed = [each for each in unanswered if each.kind != "checkbox" or each.name == "foes"]
        chosen = [each for each in form.blanks if each.options and any(each.default)]
        for blank in needed or random.sample(chosen, min(2, len(chosen))):
            typed[blank.name] = anything(blank, random) or blank.options[:1]
    return typed
