// A live form asks for its page again at each change, and takes some regions from the answer.

(() => {
  const live = document.getElementById("live");
  const form = live.closest("form");
  let sent = new Map();
  let [pressed, stale] = [false, false];
  const ask = () => htmx.trigger(live, "change");

  // The server takes an answer that equals its `was.` twin for a default, which may follow others.
  function pinChosen() {
    for (const name of typed.chosen(form)) form.elements[`was.${name}`]?.remove();
  }
  for (const name of ["input", "change", "click"]) form.addEventListener(name, pinChosen, true);

  const lineage = (node, top) => (node === top ? [] : [node, ...lineage(node.parentElement, top)]);
  const listed = (control) => [...(control.options ?? [])].map((option) => option.value).join();

  // Replacing the field in use would close its keyboard or its list, so all around it is replaced.
  function graft(region, fresh) {
    const field = document.activeElement;
    const isInUse = region.contains(field) && field.id && field.matches("input:not([type=radio], [type=checkbox]), textarea, select");
    const twin = isInUse && fresh.querySelector(`#${CSS.escape(field.id)}`);
    if (!twin || twin.type !== field.type || listed(twin) !== listed(field)) return false;
    const [ours, theirs] = [lineage(field, region), lineage(twin, fresh)];
    if (ours.length !== theirs.length) return false;
    for (const name of ["min", "max", "placeholder"]) if (twin[name]) field[name] = twin[name];
    ours.forEach((node, depth) => {
      const siblings = [...theirs[depth].parentElement.childNodes];
      const place = siblings.indexOf(theirs[depth]);
      for (const old of [...node.parentElement.childNodes]) if (old !== node) old.remove();
      node.before(...siblings.slice(0, place));
      node.after(...siblings.slice(place + 1));
    });
    return true;
  }

  // The field last used stays where it is on the screen, whatever comes or goes above it.
  const topOf = (id) => document.getElementById(id)?.getBoundingClientRect().top;
  let [used, usedTop] = ["", undefined];
  for (const name of ["input", "change"]) form.addEventListener(name, ({ target }) => target !== live && (used = target.id), true);
  live.addEventListener("htmx:beforeOnLoad", () => (usedTop = topOf(used)));
  function keepPlace() {
    if (usedTop > 0 && usedTop < innerHeight) scrollBy(0, (topOf(used) || usedTop) - usedTop);
  }

  // The regions change together or not at all, since a field may move from one to another.
  // During a click they wait, lest the button move from under the pointer.
  live.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
    stale ||= pressed;
    if (pressed || graft(detail.target, detail.fragment.firstElementChild)) detail.shouldSwap = false;
  });
  live.addEventListener("pointerdown", (event) => (pressed = !event.target.closest("select, input[type=date]")));
  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, () => {
      pressed = false;
      if (stale) setTimeout(ask);
      stale = false;
    });
  }

  // Sending with no signal would leave the browser's error page where the form was. So unless the
  // last change was answered, the server is tried first.
  let [isInReach, isTrying] = [true, false];
  form.addEventListener("submit", async (event) => {
    if (event.defaultPrevented || (isInReach && navigator.onLine)) return;
    event.preventDefault();
    if (isTrying) return;
    const { name, value } = event.submitter;
    isTrying = true;
    form.ariaBusy = "true";
    const answer = await outbox.ask(document.getElementById("site").dataset.healthz).catch(() => null);
    isTrying = false;
    if (!answer) {
      form.ariaBusy = null;
      return showOffline(true);
    }
    // The button itself may have been replaced meanwhile.
    typed.leaveBy(form);
    form.append(element("input", { type: "hidden", name, value }));
    form.submit();
    form.lastChild.remove();
  });
  addEventListener("pageshow", () => (form.ariaBusy = null));

  live.addEventListener("htmx:beforeRequest", () => ([sent, isInReach] = [typed.snapshot(form), false]));
  live.addEventListener("htmx:afterOnLoad", () => {
    isInReach = true;
    const hasRestored = typed.restore(sent).length > 0;
    typed.refold();
    keepPlace();
    pinChosen();
    if (hasRestored) setTimeout(ask);
  });

  // A phone's Enter key means "done with this field", and must not roll the dice.
  live.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) {
      event.preventDefault();
      event.target.blur();
    }
  });

  pinChosen();
  if (typed.hasInherited) addEventListener("load", ask);
})();
