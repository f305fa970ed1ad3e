// The projector's page renews itself, and keeps what it shows while the network is down.

setInterval(async () => {
  const main = document.getElementById("main");
  const answer = await fetch(main.dataset.next).catch(() => null);
  if (!answer?.ok) return;
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const fresh = page.querySelector("main[data-next]");
  if (fresh) main.replaceWith(fresh);
}, 12000);
