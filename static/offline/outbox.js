// Reports on their way. Each is kept before it is sent, and sent until the server answers. Its
// token makes a repeat harmless, so any tab or the worker may send it.
//
// A report is "kept", "sending", "sent" or "refused". One that is kept may have a `trouble`.

const outbox = (() => {
  const PATIENCE = 15_000;
  const MOST_FAULTS = 3;

  const reports = async () => (await store.all("reports")).sort((a, b) => a.written - b.written);
  const isWaiting = (report) => ["kept", "sending"].includes(report.state);
  const tokenOf = (report) => new URLSearchParams(report.body).get("token");

  const ask = (url, options, patience = PATIENCE) =>
    fetch(url, { cache: "no-store", redirect: "manual", signal: AbortSignal.timeout(patience), ...options });

  // The answer that a report was sent is final, whatever a slower attempt hears afterwards.
  const update = (report, changes) =>
    store.write(report.user, async ({ reports }) => {
      const now = await store.result(reports.get(report.body));
      if (now && now.state !== "sent") reports.put({ ...now, trouble: "", ...changes }, report.body);
    });

  // It replaces a refused report that it was made from. Its body is its key, so two taps keep one.
  const keep = (report) =>
    store.write(report.user, async ({ reports, notes }) => {
      for (const other of await store.result(reports.getAll())) {
        if (other.state === "refused" && tokenOf(other) === tokenOf(report)) reports.delete(other.body);
      }
      reports.put({ ...report, state: "kept", written: Date.now(), faults: 0 }, report.body);
      const draft = await store.result(notes.get(`draft ${report.send}`));
      if (draft && tokenOf(draft) === tokenOf(report)) notes.delete(`draft ${report.send}`);
    });

  const drop = (report) => store.write(report.user, ({ reports }) => reports.delete(report.body));

  // Asks who is signed in now. A session that has ended takes the kept pages, but not the reports.
  async function session(site) {
    const owner = await store.owner();
    const response = await ask(site.phone);
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    const phone = await response.json();
    if (!phone.user) {
      await store.write(owner, ({ pages, notes }) => (pages.clear(), notes.delete("refreshed")));
    } else if (owner && phone.user !== owner && owner === (await store.owner())) {
      await store.handTo(phone.user);
    }
    return phone;
  }

  async function deliver(report, csrf, isWatched) {
    const response = await ask(report.send + (isWatched ? "?watched" : ""), {
      method: "POST",
      headers: { "X-CSRFToken": csrf },
      body: new URLSearchParams(report.body),
    });
    if (response.headers.get("Content-Type") === "application/json") {
      const { url, shortfall, refused } = await response.json();
      if (url) return { state: "sent", url, shortfall };
      if (refused) return { state: "refused", reason: refused };
    }
    if (response.type === "opaqueredirect") return { state: "kept", trouble: "signed-out" };
    // A 403 may only be a CSRF token that changed a moment ago.
    const faults = report.faults + 1;
    if (response.status === 404 || (response.status === 403 && faults >= MOST_FAULTS)) {
      return { state: "refused", reason: gettext("You are no longer in that campaign, or it has been deleted.") };
    }
    return { state: "kept", trouble: "server", faults };
  }

  async function sendAll(site, watched) {
    const waiting = (await reports()).filter(isWaiting);
    if (!waiting.length) return;
    const phone = await session(site).catch(() => null);
    // Battles are queued as they arrive, so a report waits for the one before, unless that is stuck.
    let isHeld = !phone;
    for (const report of waiting) {
      if (isHeld) {
        await update(report, { state: "kept" });
      } else if (phone.user !== report.user) {
        await update(report, { state: "kept", trouble: "signed-out" });
      } else if (await store.get("reports", report.body)) {
        await update(report, { state: "sending", since: Date.now() });
        const outcome = await deliver(report, phone.csrf, watched() === report.body).catch(() => ({ state: "kept" }));
        await update(report, outcome);
        if (outcome.state === "sent") await store.write(report.user, ({ notes }) => notes.put(true, "changed"));
        isHeld = outcome.state === "kept" && !(outcome.faults >= MOST_FAULTS);
      }
    }
  }

  // Answers whether nothing is left waiting. Locks exist only over HTTPS, and only save effort.
  async function send(site, watched = () => "") {
    const work = () => sendAll(site, watched);
    await (navigator.locks?.request("turfbook-outbox", work) ?? work());
    return !(await reports()).some(isWaiting);
  }

  return { PATIENCE, ask, drop, isWaiting, keep, reports, send, session, tokenOf, update };
})();
