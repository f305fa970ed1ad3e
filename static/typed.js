// What was typed, ticked or unfolded outlasts the part of the page that it was in.

const typed = (() => {
  const STORED = "turfbook-typed";
  const FOR_BACK = `${STORED} ${location.pathname}${location.search}`;
  const VOLATILE = ["csrfmiddlewaretoken", "token", "digest", "version"];
  const user = document.getElementById("site").dataset.user;

  const isTick = (control) => ["radio", "checkbox"].includes(control.type);
  const isEditable = (control) =>
    control.name && control.matches("select, textarea, input:not([type=hidden], [type=password], [type=file], [type=submit])");
  const same = (some, others) => JSON.stringify(some) === JSON.stringify(others);

  // Rows of a list often share a form's address, and differ only in their hidden fields.
  function formKey(form) {
    const address = new URL(form.getAttribute("action") ?? "", location);
    if (form.querySelector("#live")) return address.pathname + address.search;
    const hidden = [...form.elements].filter((each) => each.type === "hidden" && !VOLATILE.includes(each.name));
    return address.pathname + address.search + JSON.stringify(hidden.map((each) => [each.name, each.value]));
  }

  // Each field on the page, as its controls and the key that it has on any copy of the page.
  function fields(forms = document.querySelectorAll("form[method=post]:not([data-own-draft])")) {
    return [...forms].flatMap((form) => {
      const [found, within] = [new Map(), formKey(form)];
      for (const control of [...form.elements].filter(isEditable)) {
        const key = JSON.stringify([within, control.name, isTick(control) ? "" : control.id]);
        if (!found.has(key)) found.set(key, { key, form, name: control.name, controls: [] });
        found.get(key).controls.push(control);
      }
      return [...found.values()];
    });
  }

  const choices = ({ controls }) => controls.flatMap((control) => (isTick(control) ? [control] : [...(control.options ?? [])]));

  function read(field) {
    if (!choices(field).length) return field.controls.map((control) => control.value);
    return choices(field).filter((choice) => choice.checked || choice.selected).map((choice) => choice.value);
  }

  const offers = (field, values) => !choices(field).length || values.every((value) => choices(field).some((choice) => choice.value === value));

  function write(field, values) {
    if (!choices(field).length) return field.controls.forEach((control, place) => (control.value = values[place] ?? ""));
    if (!offers(field, values) && field.controls[0].type !== "checkbox") return;
    for (const choice of choices(field)) choice[isTick(choice) ? "checked" : "selected"] = values.includes(choice.value);
  }

  // Only what the reader set is here. Everything else is the server's to change.
  const said = new Map();
  function note({ target }) {
    if (!target.form?.matches("[method=post]:not([data-own-draft])")) return;
    const field = fields([target.form]).find(({ controls }) => controls.includes(target));
    if (field) said.set(field.key, read(field));
  }
  addEventListener("input", note, true);
  addEventListener("change", note, true);
  // Tapping the answer that is ticked already chooses it, though nothing changes.
  addEventListener("click", (event) => event.target.type === "radio" && note(event), true);

  // Answers with the fields that had lost what was said, and that the server has not yet seen so.
  function restore(sent = new Map()) {
    return fields().filter((field) => {
      const shown = read(field);
      if (!said.has(field.key) || same(shown, said.get(field.key))) return false;
      write(field, said.get(field.key));
      if (same(shown, read(field))) return false;
      if (!same(sent.get(field.key), read(field))) return true;
      // The server saw this choice and would not have it, and the page must show what will count.
      if (choices(field).length) {
        said.set(field.key, shown);
        write(field, shown);
      }
      return false;
    });
  }

  const forget = (form) => fields([form]).forEach(({ key }) => said.delete(key));

  function folds() {
    const seen = new Map();
    return [...document.querySelectorAll("details")].map((details) => {
      const form = details.querySelector("form");
      const words = details.querySelector("summary")?.textContent.replace(/[\d\s]/g, "");
      const name = details.id || [details.parentElement.closest("[id]")?.id, words, form && formKey(form)].join();
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return [`${name} ${seen.get(name)}`, details];
    });
  }

  // A list may open by itself, to show a fault, but only the reader closes one.
  const unfolded = new Map();
  addEventListener("htmx:beforeSwap", () => {
    for (const [key, details] of folds()) if (details.open) unfolded.set(key, true);
  });
  addEventListener("click", ({ target }) => {
    const clicked = target.closest("summary")?.parentElement;
    if (clicked) unfolded.set(folds().find(([, details]) => details === clicked)[0], !clicked.open);
  });
  function refold() {
    for (const [key, details] of folds()) if (unfolded.has(key)) details.open = unfolded.get(key);
  }
  addEventListener("htmx:oobAfterSwap", refold);
  addEventListener("htmx:afterSwap", (event) => event.target.matches("#main, .fetched") && (restore(), refold()));

  // The next page of this tab inherits what was said. It hands it on only by a form, as a page
  // that asks for confirmation does, or by that page's way back. What the form itself held is
  // `sent`, and comes back only if it was not taken.
  let submitted = null;
  let isGoingBack = false;
  const asks = document.querySelector("[data-go-back]");
  asks?.addEventListener("click", () => (isGoingBack = true));
  addEventListener("submit", (event) => event.defaultPrevented || (submitted = event.target));
  addEventListener("pageshow", () => ([submitted, isGoingBack] = [null, false]));
  addEventListener("pagehide", () => {
    const all = submitted?.matches("[data-afresh]") ? [] : fields().filter(({ key }) => said.has(key));
    const entry = ({ key }) => [key, said.get(key)];
    const entries = all.filter(({ form }) => form !== submitted).map(entry);
    const sent = all.filter(({ form }) => form === submitted).map(entry);
    const byForm = !!submitted || isGoingBack;
    if (byForm) entries.push(...passing);
    if (byForm && asks) (isGoingBack ? entries : sent).push(...(left?.sent ?? []));
    try {
      const own = entries.filter(([key]) => said.has(key));
      if (own.length && !submitted) sessionStorage.setItem(FOR_BACK, JSON.stringify({ user, entries: own }));
      else sessionStorage.removeItem(FOR_BACK);
      if (entries.length || sent.length) sessionStorage.setItem(STORED, JSON.stringify({ user, entries, sent, byForm }));
    } catch {
      // This browser refuses storage.
    }
  });

  function inherited(name) {
    try {
      const left = JSON.parse(sessionStorage.getItem(name));
      sessionStorage.removeItem(name);
      return left?.user === user ? left : null;
    } catch {
      return null;
    }
  }

  // A link that leads to the same page, such as Cancel, starts afresh.
  const [left, leftHere] = [inherited(STORED), inherited(FOR_BACK)];
  const arrival = performance.getEntriesByType("navigation")[0]?.type;
  if (left && (left.byForm || arrival === "reload")) {
    for (const [key, values] of left.entries) said.set(key, values);
  }
  // After Back, the browser refills only the fields that the page first came with.
  if (leftHere && arrival === "back_forward") {
    for (const [key, values] of leftHere.entries) said.set(key, values);
  }
  const here = new Set(fields().map(({ key }) => key));
  if (document.querySelector(".messages [role=alert][tabindex]")) {
    for (const [key, values] of left?.sent ?? []) if (here.has(key)) said.set(key, values);
  }
  const passing = left?.byForm ? left.entries.filter(([key]) => !here.has(key)) : [];
  for (const [key] of passing) said.delete(key);
  for (const { controls: [control] } of restore()) {
    for (let fold = control.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    document.getElementById("unsaved").hidden = false;
  }

  return {
    forget,
    leaveBy: (form) => (submitted = form),
    hasInherited: said.size > 0,
    restore,
    refold,
    chosen: (form) => fields([form]).filter(({ key }) => said.has(key) && said.get(key).join("") !== "").map(({ name }) => name),
    snapshot: (form) => new Map(fields([form]).map((field) => [field.key, read(field)])),
  };
})();
