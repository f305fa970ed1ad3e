// All that a phone keeps for a person, shared by its tabs and its worker. It has one owner, and a
// write names its author, so nothing that was under way at a sign-out can land after it.

const store = (() => {
  const SHELVES = ["reports", "pages", "notes"];
  const changes = new BroadcastChannel("turfbook");
  const watchers = [];
  const tell = () => watchers.forEach((watcher) => watcher());
  changes.onmessage = tell;

  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  async function transact(mode, work) {
    const opening = indexedDB.open("turfbook", 1);
    opening.onupgradeneeded = () => SHELVES.forEach((name) => opening.result.createObjectStore(name));
    const database = await result(opening);
    try {
      const transaction = database.transaction(SHELVES, mode);
      const ended = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      const shelves = Object.fromEntries(SHELVES.map((name) => [name, transaction.objectStore(name)]));
      const [outcome] = await Promise.all([work(shelves), ended]);
      return outcome;
    } finally {
      database.close();
    }
  }

  async function change(work) {
    const changed = await transact("readwrite", work);
    if (changed) {
      changes.postMessage("");
      tell();
    }
    return changed;
  }

  const get = (shelf, key) => transact("readonly", (shelves) => result(shelves[shelf].get(key)));

  return {
    result,
    get,
    all: (shelf) => transact("readonly", (shelves) => result(shelves[shelf].getAll())),
    owner: async () => (await get("notes", "owner")) ?? "",
    watch: (watcher) => watchers.push(watcher),

    // Answers whether it was written, which it is only for the owner.
    write: (user, work) =>
      change(async (shelves) => {
        if (!user || (await result(shelves.notes.get("owner"))) !== user) return false;
        await work(shelves);
        return true;
      }),

    // Empties the store unless it is this person's already. With nobody, it is only emptied.
    handTo: (user) =>
      change(async (shelves) => {
        if (user && (await result(shelves.notes.get("owner"))) === user) return false;
        Object.values(shelves).forEach((shelf) => shelf.clear());
        if (user) shelves.notes.put(user, "owner");
        return true;
      }),
  };
})();
