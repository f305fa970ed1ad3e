// The service worker. Pages always come from the server while it can be reached.
// SITE is set by the script that imports this one, and changes with every release.

const FILES = `turfbook-${SITE.release}`;
const SLOW = 3000;
const KEEP_FOR = 15 * 60_000;
const KEEP_AFTER_A_CHANGE = 60_000;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

addEventListener("install", (event) => {
  const fresh = [SITE.noSignal, ...SITE.files].map((url) => new Request(url, { cache: "no-cache" }));
  event.waitUntil(caches.open(FILES).then((cache) => cache.addAll(fresh)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const dropOld = async () => {
    for (const name of await caches.keys()) if (name !== FILES) await caches.delete(name);
  };
  event.waitUntil(dropOld().then(() => clients.claim()));
});

addEventListener("sync", (event) => {
  // Failing asks the browser to try again later.
  const send = async () => {
    if (!(await outbox.send(SITE))) throw new Error("A report is still waiting.");
  };
  event.waitUntil(send());
});

addEventListener("message", (event) => event.waitUntil(tend()));

addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (url.origin !== location.origin) return;
  if (request.method !== "GET") {
    const isPreview = request.headers.get("HX-Trigger") === "live";
    if (!isPreview) event.waitUntil(noteChange());
  } else if (request.mode === "navigate") {
    event.respondWith(page(event, url.pathname));
  } else if (SITE.files.includes(url.pathname)) {
    event.respondWith(file(event, url.pathname));
  }
});

// A slow answer is waited for as long as the server answers something else: that is a signal.
async function whileInReach(answer) {
  let isWaiting = true;
  const silence = async () => {
    await pause(SLOW);
    while (isWaiting) {
      await outbox.ask(SITE.healthz, {}, SLOW);
      await pause(SLOW);
    }
  };
  return Promise.race([answer, silence()]).finally(() => (isWaiting = false));
}

// The tabs that show a kept page, whose files need not wait for the network to fail again.
const cutOff = new Set();

async function page(event, path) {
  const copy = store.all("pages").then(
    (pages) => pages.find((each) => [each.url, each.source].includes(path)),
    () => undefined,
  );
  const live = async () => {
    const response = await fetch(event.request);
    if (await copy) {
      if ([502, 503, 504].includes(response.status)) throw new Error("Only a proxy answered.");
      // A weak signal can also fail halfway down the page.
      await response.clone().arrayBuffer();
    }
    return response;
  };
  try {
    return await whileInReach(live());
  } catch {
    cutOff.add(event.resultingClientId);
    const kept = await copy;
    if (kept) return new Response(kept.html, { headers: kept.headers });
    return (await caches.match(SITE.noSignal, { ignoreVary: true })) ?? Response.error();
  }
}

async function file(event, path) {
  const kept = () => caches.match(path, { cacheName: FILES, ignoreVary: true });
  if (cutOff.has(event.clientId)) return (await kept()) ?? fetch(event.request);
  return whileInReach(fetch(event.request)).catch(async () => (await kept()) ?? Response.error());
}

const noteChange = async () => store.write(await store.owner(), ({ notes }) => notes.put(true, "changed"));

// Every visit calls this, and it seldom asks the server anything.
let tending;
function tend() {
  tending ??= refreshWhenDue()
    .catch(() => {})
    .finally(() => (tending = undefined));
  return tending;
}

async function refreshWhenDue() {
  for (let user; (user = await store.owner()); await pause(SLOW)) {
    const last = await store.get("notes", "refreshed");
    const age = last?.release === SITE.release ? Math.abs(Date.now() - last.at) : Infinity;
    const hasChanged = await store.get("notes", "changed");
    if (age >= (hasChanged ? KEEP_AFTER_A_CHANGE : KEEP_FOR)) return refresh(user);
    if (!hasChanged) return;
  }
}

async function refresh(user) {
  const phone = await outbox.session(SITE);
  if (phone.user !== user) return;
  await store.write(user, ({ notes }) => notes.delete("changed"));
  const copies = [];
  try {
    for (const wanted of phone.pages) copies.push((await copyOf(wanted)) ?? (await store.get("pages", wanted.url)));
  } catch (error) {
    await noteChange();
    throw error;
  }
  await store.write(user, ({ pages, notes }) => {
    pages.clear();
    copies.forEach((copy, place) => copy && pages.put({ ...copy, place }, copy.url));
    notes.put({ at: Date.now(), release: SITE.release }, "refreshed");
  });
}

async function copyOf(wanted) {
  const response = await outbox.ask(wanted.source, { headers: { "Turfbook-Keep": "1" } }, 2 * outbox.PATIENCE);
  if (!response.ok) return undefined;
  const names = ["Content-Type", "Content-Security-Policy", "Referrer-Policy"];
  const headers = [...response.headers].filter(([name]) => names.some((each) => each.toLowerCase() === name));
  return { ...wanted, html: await response.text(), headers, at: Date.now() };
}
