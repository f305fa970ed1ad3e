// Send, on either report form. The report is kept first, so no failure after that can lose it.

(() => {
  const form = document.getElementById("report");
  const refusal = document.getElementById("refusal");
  const sendButton = form.querySelector("[value=send]");
  let isSending = false;

  function written() {
    const data = new URLSearchParams(new FormData(form));
    data.delete("csrfmiddlewaretoken");
    return data;
  }

  function refuse(reason) {
    refusal.textContent = reason;
    refusal.hidden = false;
    refusal.scrollIntoView({ block: "center" });
  }

  function title() {
    const gang = form.elements.gang.selectedOptions?.[0].text ?? form.querySelector("[data-gang]").dataset.gang;
    const foes = [...form.querySelectorAll("[name=foes]:checked")].map((box) => box.parentElement.textContent.trim());
    const list = new Intl.ListFormat(document.documentElement.lang).format(foes);
    return interpolate(gettext("%(gang)s against %(foes)s"), { gang, foes: list }, true);
  }

  async function send() {
    const report = { user: phone.user, body: `${written()}`, title: title(), send: form.dataset.send, form: form.action };
    if (!(await phone.isReady) || !(await outbox.keep(report).catch(() => false))) {
      form.append(element("input", { type: "hidden", name: "do", value: "send" }));
      return form.submit();
    }
    const outcome = await phone.watch(report);
    if (outcome?.state === "sent") return location.assign(outcome.url);
    const live = document.getElementById("live");
    if (outcome?.state === "refused" && live) {
      await outbox.drop(report);
      htmx.trigger(live, "change");
      return refuse(outcome.reason);
    }
    // The report is the outbox's now, and the form must not keep a draft of it.
    for (const each of document.querySelectorAll("main form")) each.remove();
    document.getElementById("offline").hidden = true;
    document.getElementById("onward").hidden = false;
    await phone.show();
    scrollTo(0, 0);
    document.querySelector("#onward a").focus({ preventScroll: true });
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isSending) return;
    refusal.hidden = true;
    if (!written().has("foes")) return refuse(gettext("Pick your opponent."));
    const label = sendButton.textContent;
    [isSending, sendButton.textContent] = [true, gettext("Sending…")];
    await send().finally(() => ([isSending, sendButton.textContent] = [false, label]));
  });

  const noSignal = document.getElementById("no-signal");
  if (!noSignal) return;
  const handOver = noSignal.querySelector("a");
  form.addEventListener("htmx:afterOnLoad", () => (noSignal.hidden = true));
  form.addEventListener("htmx:sendError", async () => {
    if (!(await phone.isReady)) return;
    const isKept = (await store.all("pages")).some((page) => page.source === handOver.pathname);
    // The offline form is for the player's own gang, which comes first among an arbitrator's.
    handOver.hidden = !isKept || form.elements.gang.selectedIndex > 0;
    noSignal.hidden = false;
  });
  handOver.addEventListener("click", async (event) => {
    event.preventDefault();
    await store.write(phone.user, ({ notes }) => notes.put({ body: `${written()}` }, `draft ${form.dataset.send}`));
    location.assign(handOver.href);
  });
})();
