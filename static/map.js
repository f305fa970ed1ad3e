// Comforts for the map: it changes in place, pans with a mouse and answers the arrow keys.

const atlas = document.querySelector(".atlas");
const slider = document.getElementById("cycle");
const byId = (id) => document.getElementById(id);

function middleOf(element) {
  const box = element.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

// Bring the chosen place, or the reader's own, to the part of the plan that no sheet covers.
function centre(onlyIfHidden) {
  const plan = byId("plan");
  if (!plan) return;
  const sheet = document.querySelector(".sheet");
  const covers = sheet && getComputedStyle(sheet).position === "fixed";
  if (covers) plan.scrollIntoView({ block: "start" });
  const box = plan.getBoundingClientRect();
  const bottom = covers ? Math.min(box.bottom, sheet.getBoundingClientRect().top) : box.bottom;
  const { x, y } = middleOf(plan.querySelector("#focus .wall") ?? plan.firstElementChild);
  const EDGE = 50;
  const seen = x > box.left + EDGE && x < box.right - EDGE && y > box.top + EDGE && y < bottom - EDGE;
  if (onlyIfHidden && seen) return;
  plan.scrollBy(x - box.left - box.width / 2, y - (box.top + bottom) / 2);
  if (covers) scrollBy(0, Math.max(0, middleOf(byId("focus")).y + EDGE - bottom));
}

function nameTheMoment() {
  const name = slider.list.options[slider.value].label;
  byId("moment").value = name;
  slider.setAttribute("aria-valuetext", name);
}

let latest;

// Resolves to false if a later request overtook this one.
async function load(url) {
  latest?.abort();
  const request = (latest = new AbortController());
  try {
    const answer = await fetch(url, { signal: request.signal });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (!answer.ok || !page.getElementById("shown")) throw new Error(answer.statusText);
    const before = byId("plan");
    const scrolled = before && [before.scrollLeft, before.scrollTop];
    for (const part of document.querySelectorAll("[data-live]")) {
      part.replaceChildren(...page.getElementById(part.id).childNodes);
    }
    if (before && before.className === byId("plan")?.className) byId("plan").scrollTo(...scrolled);
    else centre();
    history.replaceState(null, "", url);
    return true;
  } catch {
    if (!request.signal.aborted) location.assign(url);
    return false;
  }
}

async function follow(link) {
  const url = new URL(link.getAttribute("href"), location);
  const last = new URLSearchParams(location.search).get("place");
  const opens = url.hash === "#panel";
  url.hash = "";
  if (!(await load(url))) return;
  if (opens) centre(true);
  const next = opens ? document.querySelector(".sheet") : byId(link.id === "close" ? `spot-${last}` : link.id);
  next?.focus({ preventScroll: !opens || !!byId("plan") });
  if (opens && next?.getBoundingClientRect().top < 0) next.scrollIntoView();
}

// The nearest place that lies more that way than any other.
function step(from, [dx, dy]) {
  const here = middleOf(from.closest(".spot, .plot").querySelector(".wall, circle"));
  let best;
  let least = Infinity;
  for (const target of byId("plan").querySelectorAll("a, button")) {
    const there = middleOf(target.closest(".spot, .plot").querySelector(".wall, circle"));
    const ahead = (there.x - here.x) * dx + (there.y - here.y) * dy;
    const aside = Math.abs((there.x - here.x) * dy + (there.y - here.y) * dx);
    if (ahead > aside / 2 && ahead + 2 * aside < least) [best, least] = [target, ahead + 2 * aside];
  }
  best?.focus();
}

if (atlas) {
  document.body.classList.add("scripted");
  centre();

  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") byId("close")?.click();
    if (event.key in ARROWS && !event.altKey && event.target.closest(".spot, .plot")) {
      event.preventDefault();
      step(event.target, ARROWS[event.key]);
    }
  });

  let grip;
  let dragged = false;
  atlas.addEventListener("pointerdown", (event) => {
    const pans = event.pointerType === "mouse" && !event.button && event.target.closest(".plan svg");
    grip = pans ? { x: event.clientX, y: event.clientY } : null;
  });
  addEventListener("pointermove", (event) => {
    if (!grip) return;
    const [dx, dy] = [grip.x - event.clientX, grip.y - event.clientY];
    dragged ||= Math.hypot(dx, dy) > 6;
    if (!dragged) return;
    byId("plan").scrollBy(dx, dy);
    grip = { x: event.clientX, y: event.clientY };
  });
  addEventListener("pointerup", () => {
    grip = null;
    setTimeout(() => (dragged = false));
  });
  atlas.addEventListener("dragstart", (event) => grip && event.preventDefault());

  addEventListener("click", (event) => {
    const link = event.target.closest("[data-live] a[href^='?']");
    if (dragged) event.preventDefault();
    else if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      follow(link);
    }
  });
}

if (slider) {
  slider.form.querySelector("button").hidden = true;
  nameTheMoment();
  slider.addEventListener("input", () => {
    nameTheMoment();
    const asked = new URLSearchParams(new FormData(slider.form));
    if (slider.value === slider.max) asked.delete("cycle");
    load(`?${asked}`);
  });
}
