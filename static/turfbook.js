// Small comforts. Every page works without them.

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).value);
    button.textContent = document.body.dataset.copied;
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

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

// The shop. It matches as `gangs/web/shelves.py` does, and unfolds whatever it finds.
function search(isTyping) {
  const box = document.getElementById("search");
  if (!box?.form?.matches("#searching")) return;
  box.form.querySelector("button").hidden = true;
  const folded = (text) => text.toLowerCase().replaceAll("armou", "armo");
  const words = folded(box.value).split(/\s+/).filter(Boolean);
  for (const shelf of document.querySelectorAll(".shelf")) {
    const [name, count] = shelf.firstElementChild.children;
    for (const ware of shelf.querySelectorAll(".ware")) {
      const text = [name, ...ware.querySelectorAll(".grow > :not(.blocked)")].map((each) => each.textContent).join(" ");
      ware.hidden = !words.every((word) => folded(text).includes(word));
    }
    count.textContent = shelf.querySelectorAll(".ware:not([hidden])").length;
  }
  for (const part of document.querySelectorAll(".aisle, .shelf")) {
    part.hidden = !part.querySelector(".ware:not([hidden])");
    if (words.length || isTyping) part.open = words.length > 0 || "open" in part.dataset;
  }
  document.getElementById("no-match").hidden = !!document.querySelector(".shelf:not([hidden])");
}
addEventListener("input", (event) => event.target.id === "search" && search(true));
addEventListener("submit", (event) => {
  if (event.target.id !== "searching") return;
  event.preventDefault();
  document.activeElement.blur();
});

// Silence confirms a report only once its opponent has been told, as by having it on the screen.
const onScreen = new IntersectionObserver((entries) => {
  for (const { target: form } of entries.filter((entry) => entry.isIntersecting)) {
    if (document.hidden) return;
    const body = new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken?.value, version: form.dataset.version });
    onScreen.unobserve(form);
    navigator.sendBeacon(form.dataset.seen, body);
  }
});
function watchReports() {
  onScreen.disconnect();
  for (const form of document.querySelectorAll("form[data-seen]")) onScreen.observe(form);
}
document.addEventListener("visibilitychange", watchReports);

// Messages follow the reader down the page for long enough to be read.
function arrive() {
  const messages = document.querySelector(".messages");
  setTimeout(() => messages.classList.add("read"), 4000);
  search();
  watchReports();
}
arrive();

addEventListener("htmx:afterSwap", (event) => event.target.id === "main" && arrive());

// htmx restores the focus by id, which these buttons and summaries lack.
let successor = null;
function noteFocus() {
  const { name, value, localName, parentElement } = document.activeElement;
  if (localName === "summary" && parentElement.id) successor = `#${CSS.escape(parentElement.id)} > summary`;
  else if (localName === "button" && name) successor = `button[name="${CSS.escape(name)}"][value="${CSS.escape(value)}"]`;
  else successor = null;
}
function refocus(otherwise) {
  if (document.activeElement !== document.body) return;
  ((successor && document.querySelector(successor)) || otherwise)?.focus({ preventScroll: true });
}
addEventListener("htmx:beforeSwap", noteFocus);
addEventListener("htmx:oobAfterSwap", () => refocus());
addEventListener("htmx:afterSwap", (event) => event.target.id === "main" && refocus(document.querySelector(".messages [tabindex]")));

function showOffline(failed, reason) {
  const notice = document.getElementById("offline");
  notice.dataset.usual ??= notice.textContent;
  notice.textContent = reason || notice.dataset.usual;
  notice.hidden = !failed;
  if (failed) document.querySelector(".messages").classList.remove("read");
}
addEventListener("htmx:sendError", () => showOffline(true));
addEventListener("htmx:afterOnLoad", ({ detail: { xhr } }) => {
  // A request that met a limit is answered with the reason, in plain text.
  const hasReason = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  showOffline(xhr.status >= 400, hasReason && xhr.responseText);
});
