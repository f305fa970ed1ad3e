// Pinning places to the club's own map. A pin only shows and changes its two figures in the form.

const board = document.getElementById("pinboard");
const tray = document.getElementById("tray");
const pins = [...document.querySelectorAll(".pin")];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let chosen;
let grip;

const figures = (pin) => ["across", "down"].map((part) => pin.form.elements[`${pin.dataset.place}-${part}`]);

function show(pin) {
  const [across, down] = figures(pin).map((input) => input.value);
  const home = across && down ? board : tray;
  if (pin.parentElement !== home) home.append(pin);
  Object.assign(pin.style, { left: `${across}%`, top: `${down}%` });
}

function put(pin, position) {
  figures(pin).forEach((input, n) => {
    input.value = position ? Math.min(100, Math.max(0, position[n])).toFixed(1) : "";
  });
  show(pin);
}

// Null when the pointer is off the picture.
function positionOf({ clientX, clientY }) {
  const box = board.getBoundingClientRect();
  const position = [(100 * (clientX - box.left)) / box.width, (100 * (clientY - box.top)) / box.height];
  return position.every((part) => part >= 0 && part <= 100) ? position : null;
}

function choose(pin) {
  chosen = pin;
  for (const each of pins) each.setAttribute("aria-pressed", each === pin);
}

for (const pin of pins) {
  show(pin);
  for (const input of figures(pin)) input.addEventListener("input", () => show(pin));
  pin.addEventListener("pointerdown", (event) => {
    if (!event.button) grip = { pin, x: event.clientX, y: event.clientY };
  });
  pin.addEventListener("click", () => grip?.dragged || choose(pin === chosen ? null : pin));
  pin.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || event.altKey) return;
    event.preventDefault();
    const step = event.shiftKey ? 10 : 1;
    const moved = figures(pin).map((input, n) => Number(input.value) + step * ARROWS[event.key][n]);
    put(pin, pin.parentElement === board ? moved : [50, 50]);
    pin.focus();
  });
}

if (board) {
  tray.hidden = false;
  addEventListener("pointermove", (event) => {
    if (!grip || grip.ended) return;
    grip.dragged ||= Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > 6;
    if (grip.dragged && positionOf(event)) put(grip.pin, positionOf(event));
  });
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, (event) => {
      const ended = grip;
      if (!ended) return;
      if (ended.dragged && end === "pointerup") {
        put(ended.pin, positionOf(event));
        choose(null);
      }
      // The click that follows a drag must still see it.
      ended.ended = true;
      setTimeout(() => grip === ended && (grip = null));
    });
  }
  board.querySelector("img").addEventListener("click", (event) => {
    if (!chosen) return;
    const wasWaiting = chosen.parentElement === tray;
    put(chosen, positionOf(event));
    choose(wasWaiting ? tray.firstElementChild : null);
    tray.scrollLeft = 0;
  });
}
