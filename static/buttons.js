// Buttons that update the page in place. Presses wait in line, each with its form as it stood,
// because the answer to one replaces the page that the next was made on.

(() => {
  const line = [];
  let onward = "";

  const nameOf = (form, button) => JSON.stringify([form.getAttribute("hx-post"), button?.name, button?.value]);

  function markWaiting() {
    for (const form of document.querySelectorAll("form[data-in-place]")) {
      for (const button of [...form.elements].filter((each) => each.type === "submit")) {
        button.ariaDisabled = line.some(({ name }) => name === nameOf(form, button)) ? "true" : null;
      }
    }
  }

  // Answers whether the server took it.
  async function send({ form, values }) {
    let isTaken = false;
    const hear = (event) => {
      if (event.detail.requestConfig.elt !== document.body) return;
      const address = event.detail.xhr.getResponseHeader("HX-Redirect");
      isTaken = event.detail.xhr.status < 400;
      if (isTaken) typed.forget(form);
      // A press that needs a page of its own gets it once the others are through.
      if (address) event.preventDefault();
      onward = address ?? onward;
    };
    addEventListener("htmx:beforeOnLoad", hear);
    const request = { source: document.body, values, target: "#main", select: "#main", swap: "outerHTML" };
    await htmx.ajax("post", form.getAttribute("hx-post"), request).catch(() => {});
    removeEventListener("htmx:beforeOnLoad", hear);
    return isTaken;
  }

  async function work() {
    let heard = [];
    onward = "";
    while (line.length && (await send(line[0]))) {
      line.shift();
      // What was said about the earlier presses has not been read yet.
      document.querySelector(".messages").prepend(...heard);
      heard = [...document.querySelectorAll(".messages [tabindex]")];
      markWaiting();
    }
    const unanswered = line.splice(0).map(({ words }) => words).filter(Boolean);
    markWaiting();
    if (unanswered.length) {
      document.getElementById("offline").append(" ", interpolate(gettext("Press again: %(buttons)s."), { buttons: unanswered.join("; ") }, true));
    } else if (onward) {
      location.assign(onward);
    }
  }

  addEventListener("htmx:confirm", (event) => {
    const form = event.target;
    if (!form.matches("[data-in-place]")) return;
    event.preventDefault();
    const button = event.detail.triggeringEvent?.submitter ?? null;
    const name = nameOf(form, button ?? form.querySelector("[type=submit]"));
    // A button is greyed until its answer comes, and a double tap counts once.
    if (line.some((press) => press.name === name)) return;
    const words = button?.textContent.trim().replace(/\s+/g, " ");
    line.push({ form, name, words, values: new FormData(form, button) });
    markWaiting();
    if (line.length === 1) work();
  });

  addEventListener("beforeunload", (event) => line.length > 1 && event.preventDefault());
})();
