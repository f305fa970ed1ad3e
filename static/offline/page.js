// On every page: shows the reports that this phone holds, and sees them on their way.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const phone = (() => {
  const site = document.getElementById("site").dataset;
  const copy = document.getElementById("kept");
  const FIRST_WAIT = 5000;
  const LONGEST_WAIT = 60_000;

  const button = (label, onclick, style = "") =>
    element("button", { type: "button", className: `button ${style}`, onclick }, label);
  const link = (label, href) => element("a", { className: "button", href }, label);
  const when = (moment) =>
    new Date(moment).toLocaleString(document.documentElement.lang, { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

  // The report whose form is on screen and waiting for the answer. That form speaks for it.
  let watched = "";

  // What this browser has agreed to. Until it has, the page promises neither.
  let sendsInBackground = false;
  let isPersistent = false;

  function outlook() {
    if (sendsInBackground) return gettext("It will be sent when there is a signal.");
    const words = gettext("It will be sent when you have this site open with a signal, and not before.");
    return isPersistent ? words : `${words} ${gettext("Come back within a week, or this browser may clear it.")}`;
  }

  async function reopen(report, event) {
    const session = await outbox.session(site).catch(() => null);
    if (!session) return (event.target.textContent = gettext("No signal yet. Try the full form again"));
    if (session.user !== report.user) return location.assign(signIn());
    if (outbox.isWaiting(report)) await outbox.update(report, { state: "refused", reason: gettext("The server could not take it.") });
    const fields = [...new URLSearchParams(report.body), ["csrfmiddlewaretoken", session.csrf], ["do", "preview"]];
    const inputs = fields.map(([name, value]) => element("input", { type: "hidden", name, value }));
    document.body.appendChild(element("form", { method: "post", action: report.form }, ...inputs)).submit();
  }

  const signIn = () => `${site.signIn}?next=${encodeURIComponent(location.pathname.startsWith(site.signIn) ? "/" : location.pathname)}`;

  function describe(report) {
    const discard = button(gettext("Discard"), () => confirm(gettext("Discard this report? It cannot be brought back.")) && outbox.drop(report), "danger");
    const isOpen = document.querySelector("#live [name=token]")?.value === outbox.tokenOf(report);
    const open = !isOpen && button(gettext("Open it in the full form"), (event) => reopen(report, event), "primary");
    const now = button(gettext("Send now"), () => outbox.update(report, { state: "kept" }).then(send));
    if (report.state === "sent") {
      const dismiss = button(gettext("Dismiss"), () => outbox.drop(report));
      return ["success", gettext("Sent"), report.shortfall && interpolate(gettext("But %(shortfall)s"), { shortfall: report.shortfall }, true), link(gettext("See the battle"), report.url), dismiss];
    }
    if (report.state === "refused") return ["error", gettext("Needs attention"), report.reason, open, discard];
    // A tab that was closed while sending never said how it went.
    if (report.state === "sending" && Date.now() - report.since < outbox.PATIENCE) return ["", gettext("Sending"), ""];
    if (report.trouble === "signed-out") {
      return ["error", gettext("Needs attention"), gettext("You have been signed out. Sign in again, and it will be sent."), link(gettext("Sign in"), signIn())];
    }
    if (report.trouble === "server") {
      return ["", gettext("Kept on this phone"), `${gettext("The server had a problem.")} ${outlook()}`, now, open, discard];
    }
    return ["", gettext("Kept on this phone"), outlook(), now, discard];
  }

  function notice(style, title, subject, words, ...actions) {
    return element(
      "div",
      { className: `notice ${style}` },
      element("p", {}, element("strong", {}, `${title}: `), subject),
      words && element("p", {}, words),
      actions.some(Boolean) && element("div", { className: "buttons" }, ...actions),
    );
  }

  function notices(reports) {
    const own = reports.filter((report) => report.user === site.user || (copy && !site.user));
    if (!site.user && !copy && reports.some((report) => report.state !== "sent")) {
      const words = gettext("Whoever wrote it must sign in to send it. It is cleared if someone else does.");
      const action = !location.pathname.startsWith(site.signIn) && link(gettext("Sign in"), signIn());
      return [notice("error", gettext("Needs attention"), gettext("a report is waiting on this phone."), words, action)];
    }
    return own.map((report) => {
      const [style, title, ...rest] = report.body === watched ? ["", gettext("Sending"), ""] : describe(report);
      return notice(style, title, interpolate(gettext("%(title)s, written %(when)s."), { title: report.title, when: when(report.written) }, true), ...rest);
    });
  }

  // Redrawing what has not changed would take the focus, and be read aloud again.
  function draw(id, children) {
    const box = document.getElementById(id);
    if (box.innerHTML !== children.map((child) => child.outerHTML).join("")) box.replaceChildren(...children);
  }

  async function show() {
    draw("outbox", notices(await outbox.reports()));
    if (!document.getElementById("kept-pages")) return;
    const pages = (await store.all("pages")).sort((a, b) => a.place - b.place);
    const row = (page) =>
      element("li", {}, element("a", { className: "row", href: page.url }, element("strong", {}, page.title), element("span", { className: "hint" }, interpolate(gettext("Kept %(when)s"), { when: when(page.at) }, true))));
    const lists = [...new Set(pages.map((page) => page.campaign))].flatMap((name) => [
      element("h2", {}, name),
      element("ul", { className: "rows card" }, ...pages.filter((page) => page.campaign === name).map(row)),
    ]);
    if (lists.length) draw("kept-pages", [element("p", {}, gettext("These are kept on this phone:")), ...lists]);
  }

  const worker = async () => (await navigator.serviceWorker?.getRegistration())?.active && navigator.serviceWorker.ready;
  const tend = () => navigator.serviceWorker?.ready.then((registration) => registration.active.postMessage("tend"));

  // A weak signal comes and goes with no event to say so, hence the timer.
  let timer;
  let wait = FIRST_WAIT;
  async function send() {
    const isDone = await outbox.send(site, () => watched);
    clearTimeout(timer);
    if (isDone) {
      wait = FIRST_WAIT;
      return void tend();
    }
    timer = setTimeout(send, wait);
    wait = Math.min(wait * 2, LONGEST_WAIT);
    askToKeep();
    // Safari and Firefox have no background sync, so open pages do all the sending.
    sendsInBackground = (await (await worker())?.sync?.register("reports").then(() => true, () => false)) ?? false;
    await show();
  }

  // Safari clears a site's storage after seven days without a visit, unless it is persistent.
  // Firefox prompts, so this is asked once, only when a report has to wait, and is not waited for.
  let asking;
  function askToKeep() {
    asking ??= navigator.storage?.persist?.().then((isGranted) => ((isPersistent = isGranted), show()), () => {});
  }

  async function lookForSignal() {
    const isBack = !document.hidden && (await outbox.ask(site.healthz).then((answer) => answer.ok, () => false));
    copy.querySelector("[data-signal]").textContent = isBack ? gettext("The signal is back.") : gettext("No signal.");
    if (isBack) copy.querySelector("[data-reload]").hidden = false;
  }

  async function signOut(event) {
    const form = event.target;
    if (new URL(form.getAttribute("action") ?? "", location).pathname !== site.signOut) return;
    event.preventDefault();
    const unsent = (await outbox.reports()).filter((report) => report.state !== "sent");
    const titles = unsent.map((report) => report.title).join("; ");
    if (unsent.length && !confirm(interpolate(gettext("Not sent yet: %(titles)s. Signing out clears it from this phone. Sign out all the same?"), { titles }, true))) return;
    await store.handTo("").finally(() => form.submit());
  }

  async function start() {
    // Only a page that has just come from the server says who is signed in.
    const isFresh = !copy && performance.getEntriesByType("navigation")[0]?.type !== "back_forward";
    if (site.user && isFresh) await store.handTo(site.user);
    addEventListener("submit", signOut);
    if (site.user) navigator.serviceWorker?.register(site.worker).catch(() => {});
    if (!site.user && isFresh && (await store.all("pages")).length) outbox.session(site).catch(() => {});
    for (const report of await outbox.reports()) if (report.url === location.pathname && !copy) await outbox.drop(report);
    store.watch(show);
    addEventListener("online", send);
    document.addEventListener("visibilitychange", () => document.hidden || send());
    addEventListener("htmx:afterSwap", (event) => event.target.id === "main" && (show(), tend()));
    await show();
    send();
  }

  if (copy) {
    // What was true when the copy was kept is no ground to act on.
    for (const each of document.querySelectorAll("[type=submit]")) each.disabled = each.form?.id !== "report";
    copy.querySelector("[data-reload]").onclick = () => location.reload();
    addEventListener("online", lookForSignal);
    setInterval(lookForSignal, 2 * FIRST_WAIT);
  }

  // Sends a report that has just been kept, and answers with how it stands after a short wait.
  async function watch(report) {
    watched = report.body;
    await Promise.race([send(), new Promise((resolve) => setTimeout(resolve, outbox.PATIENCE / 2))]);
    watched = "";
    return store.get("reports", report.body);
  }

  // A browser that refuses storage gets the site as it is without scripts.
  return { isReady: start().then(() => true, () => false), show, user: site.user, watch };
})();
