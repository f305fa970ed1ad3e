// Small comforts. Every page works without them.

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).value);
    button.textContent = "Copied";
  });
}

for (const select of document.querySelectorAll("[data-guess-zone]")) {
  // Browsers and servers know some zones by different names, so compare what they resolve to.
  const resolve = (timeZone) => {
    try {
      return Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
    } catch {
      return null;
    }
  };
  const names = [...select.options].map((option) => option.value);
  const here = resolve(undefined);
  select.value = names.includes(here) ? here : (names.find((name) => resolve(name) === here) ?? "UTC");
}

const live = document.getElementById("live");
if (live) {
  const TYPED = "input:not([type=radio], [type=checkbox]), textarea";
  let stale = false;
  let pressed = false;

  // Replacing a field while it is typed in would close a phone's keyboard, so its region waits.
  // So does the whole form during a click, lest the button move from under the pointer.
  live.addEventListener("htmx:oobBeforeSwap", (event) => {
    const focused = document.activeElement;
    if (pressed || (focused.matches(TYPED) && event.detail.target.contains(focused))) {
      event.detail.shouldSwap = false;
      stale = true;
    }
  });
  const catchUp = () => {
    if (stale) {
      stale = false;
      htmx.trigger(live, "change");
    }
  };
  live.addEventListener("focusout", catchUp);
  live.addEventListener("pointerdown", (event) => (pressed = !event.target.closest("select, input[type=date]")));
  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, () => {
      pressed = false;
      setTimeout(catchUp);
    });
  }

  live.addEventListener("htmx:sendError", () => (document.getElementById("offline").hidden = false));
  live.addEventListener("htmx:afterOnLoad", () => (document.getElementById("offline").hidden = true));
}
