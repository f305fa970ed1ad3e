// The offline report form. `said` holds only what the player chose, so the rest follows the result.

(async () => {
  const kit = JSON.parse(document.getElementById("kit").textContent);
  const form = document.getElementById("report");
  const box = document.getElementById("questions");
  const filled = document.getElementById("filled");
  const DRAFT = `draft ${form.dataset.send}`;
  const RESULTS = [["win", gettext("Won")], ["draw", gettext("Drew")], ["loss", gettext("Lost")]];
  const OPPOSITE = { win: "loss", loss: "win", draw: "draw" };
  const [MOST_NUMBERS, MOST_BUTTONS, DAY] = [7, 24, 86_400_000];
  let said;
  let onPhone = [];

  function today() {
    const now = new Date();
    return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  }

  function picks(name, label, options, chosen, type = "radio", style = options.length > 4 ? "rivals" : "") {
    const pick = ([value, words]) =>
      element("label", { className: "pick" }, element("input", { type, name, value, defaultChecked: chosen.includes(value) }), element("span", {}, words));
    const group = element("div", { className: `picks ${style}` }, ...options.map(pick));
    return element("fieldset", { className: "field" }, element("legend", {}, label), group);
  }

  const labelled = (label, control) => element("div", { className: "field" }, element("label", { htmlFor: control.id }, label), control);

  function select(name, label, options, chosen, required = false) {
    const choices = options.map(([value, words]) => new Option(words, value, value === chosen, value === chosen));
    return labelled(label, element("select", { id: name, name, required }, ...choices));
  }

  // An answer that the question no longer offers gives way to the likely one.
  function answerTo({ key, kind, options, likely }) {
    const given = said.getAll(`q.${key}`).flatMap((answer) => (kind === "several" ? answer.split(",") : answer));
    const fitting = given.filter((answer) => (options.length ? options.some(([value]) => value === answer) : answer));
    if (kind === "several") return given.length ? fitting : `${likely ?? ""}`.split(",").filter(Boolean);
    return fitting.length ? fitting : [`${likely ?? ""}`];
  }

  function field(question) {
    const { kind, label, least, most, hint } = question;
    const [name, answer] = [`q.${question.key}`, answerTo(question)];
    let { options } = question;
    if (kind === "flag" || (kind === "number" && most === 1 && !least)) options = [["0", gettext("No")], ["1", gettext("Yes")]];
    else if (kind === "number" && most - least < MOST_NUMBERS) options = Array.from({ length: most - least + 1 }, (_, n) => Array(2).fill(`${least + n}`));
    let made;
    if (kind === "several") {
      made = picks(name, label, options, answer, "checkbox");
      made.prepend(element("input", { type: "hidden", name, value: "none" }));
    } else if (options.length > MOST_BUTTONS) {
      made = select(name, label, [["", gettext("Choose…")], ...options], answer[0]);
    } else if (options.length) {
      made = picks(name, label, options, answer);
    } else {
      const limits = kind === "number" ? { type: "number", min: least, max: most, inputMode: least < 0 ? "" : "numeric" } : {};
      made = labelled(label, element("input", { id: name, name, defaultValue: answer[0], ...limits }));
    }
    // Left on its default, the answer follows from the casualties once the server has them.
    if (question.from_casualties && !said.has(name)) made.append(element("input", { type: "hidden", name: `was.${name}`, value: answer[0] }));
    if (hint) made.append(element("p", { className: "hint" }, hint));
    if (!(question.minor && kind === "several")) return made;
    made.querySelector("legend").className = "unseen";
    const open = answer.some((key) => key !== "none") || !!document.getElementById(`fold-${name}`)?.open;
    return element("details", { className: "fold", id: `fold-${name}`, open }, element("summary", {}, label), made);
  }

  function readSides() {
    const foes = said.getAll("foes").filter((key) => key !== kit.gang && key in kit.gangs);
    const keys = [kit.gang, ...foes];
    const named = said.getAll("attackers").filter((key) => keys.includes(key));
    const attackers = named.length ? named : [kit.gang];
    const own = said.get("result") ?? "win";
    return keys.map((key) => ({
      ...kit.gangs[key],
      key,
      result: key === kit.gang ? own : (foes.length > 1 && said.get(`result.${key}`)) || OPPOSITE[own],
      bottled: said.getAll("bottled").includes(key),
      attacker: attackers.includes(key),
    }));
  }

  function stake(scenario, foes) {
    const stakes = [...new Map(foes.flatMap((foe) => foe.stakes))];
    const chosen = said.get("stake");
    const isNamed = stakes.some(([key]) => key === chosen);
    if (!stakes.length || !(scenario.expectsStake || scenario.offersStake || isNamed)) return null;
    if (!scenario.expectsStake) return select("stake", gettext("Was a territory at stake?"), [["none", gettext("Nothing")], ...stakes], chosen);
    return select("stake", gettext("What was at stake?"), [["", gettext("Choose…")], ...stakes, ["none", gettext("Nothing")]], chosen, true);
  }

  function fields(scenario, sides) {
    const [own, ...foes] = sides;
    const gangs = sides.map((side) => [side.key, side.name]);
    const those = (fact) => sides.filter((side) => side[fact]).map((side) => side.key);
    const result = (side) => picks(side === own ? "result" : `result.${side.key}`, interpolate(gettext("How did %(gang)s do?"), { gang: side.name }, true), RESULTS, [side.result], "radio", "even");
    if (!foes.length) return [result(own)];
    // What came from a preparation or the full form, and has no field here, is sent as it came.
    const carried = [...said].filter(([name]) => /^(own\.|d\.|cycle$)/.test(name));
    return [
      stake(scenario, foes),
      ...(foes.length > 1 ? sides : [own]).map(result),
      scenario.roles && picks("attackers", gettext("Who attacked?"), gangs, those("attacker"), foes.length > 1 ? "checkbox" : "radio"),
      picks("bottled", gettext("Did anyone bottle out?"), gangs, those("bottled"), "checkbox"),
      ...questionsFor(scenario, sides, answerTo).map(field),
      ...carried.map(([name, value]) => element("input", { type: "hidden", name, value })),
    ].filter(Boolean);
  }

  // Fields that have not changed stay in place, so a tap or a keyboard is never interrupted.
  function replaceFields(wanted) {
    const nameOf = (node) => node.name ?? node.querySelector("[name]").name;
    const active = document.activeElement;
    const stays = (node, next) => node.isEqualNode(next) || (node.contains(active) && node.textContent === next.textContent && nameOf(node) === nameOf(next));
    const old = [...box.children];
    const nodes = wanted.map((next) => {
      const at = old.findIndex((node) => stays(node, next));
      return at < 0 ? next : old.splice(at, 1)[0];
    });
    old.forEach((node) => node.remove());
    nodes.forEach((node, place) => box.children[place] === node || box.insertBefore(node, box.children[place] ?? null));
  }

  function isReported(sides, day) {
    const pairing = sides.map((side) => side.key).sort().join(" ");
    const forms = onPhone.filter((report) => report.send === form.dataset.send).map((report) => new URLSearchParams(report.body));
    const kept = forms.map((data) => [[data.get("gang"), ...data.getAll("foes")].sort().join(" "), data.get("played_on")]);
    return [...kit.reported, ...kept].some(([gangs, on]) => gangs === pairing && Math.abs(new Date(on) - new Date(day)) <= DAY);
  }

  function draw() {
    const [scenario, sides] = [kit.scenarios[form.elements.scenario.value], readSides()];
    if (!said.has("played_on")) form.elements.played_on.value = today();
    document.getElementById("summary").textContent = scenario.summary;
    const mayRepeat = isReported(sides, form.elements.played_on.value);
    document.getElementById("same-game").hidden = !mayRepeat;
    form.elements.rematch.disabled = !mayRepeat;
    replaceFields(fields(scenario, sides));
  }

  function fill(body, words) {
    said = new URLSearchParams(body);
    for (const [name, likely] of [...said].filter(([name]) => name.startsWith("was."))) {
      const [first, ...ticked] = said.getAll(name.slice(4));
      if ((ticked.join(",") || first) === likely) said.delete(name.slice(4));
      said.delete(name);
    }
    if (!said.has("token")) said.set("token", crypto.getRandomValues(new Uint32Array(4)).join("x"));
    form.reset();
    box.replaceChildren();
    for (const control of form.elements) {
      if (control.type === "checkbox") control.checked = said.getAll(control.name).includes(control.value);
      else if (said.get(control.name) && !["gang", "author"].includes(control.name)) control.value = said.get(control.name);
    }
    if (!form.elements.scenario.value) form.elements.scenario.selectedIndex = 0;
    form.elements.story.closest("details").open = [...form.querySelectorAll("textarea")].some((area) => area.value);
    filled.hidden = !words;
    filled.firstElementChild.textContent = words;
    document.getElementById("awaited")?.toggleAttribute("hidden", !!words);
    draw();
  }

  const fillAs = (awaited) => fill(awaited.form, interpolate(gettext("Filled in: %(what)s."), { what: awaited.label }, true));

  form.addEventListener("input", ({ target: { name } }) => {
    // The day is settled when the writing begins, even if midnight passes before Send.
    if (!said.has("played_on") && name !== "played_on") said.set("played_on", (form.elements.played_on.value = today()));
    said.delete(name);
    for (const value of new FormData(form).getAll(name)) said.append(name, value);
    draw();
    store.write(phone.user, ({ notes }) => notes.put({ body: `${said}` }, DRAFT)).catch(() => {});
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) {
      event.preventDefault();
      event.target.blur();
    }
  });
  filled.querySelector("button").addEventListener("click", () => {
    fill("", "");
    store.write(phone.user, ({ notes }) => notes.delete(DRAFT)).catch(() => {});
  });
  for (const button of form.querySelectorAll("#awaited button")) {
    button.addEventListener("click", () => fillAs(kit.awaited[button.value]));
  }

  const hasStore = await phone.isReady;
  const draft = hasStore && (await store.get("notes", DRAFT));
  const named = kit.awaited.find((each) => each.queries.includes(location.search));
  if (hasStore) onPhone = await outbox.reports();
  if (draft) fill(draft.body, gettext("Here is your draft, as you left it."));
  else if (named) fillAs(named);
  else fill("", "");
  form.hidden = false;
})();
