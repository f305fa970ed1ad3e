// Which questions the offline form asks. The rules come in the kit, and this only reads them. The
// server reads the answers again when they arrive, and drops any that it would not have asked for.

const questionsFor = (() => {
  const NOBODY = "none";
  const OPERATORS = {
    Not: (a) => +!a,
    And: (...all) => +all.every(Boolean),
    Or: (...all) => +all.some(Boolean),
    IfExp: (test, then, otherwise) => (test ? then : otherwise),
    Add: (a, b) => +a + +b,
    Sub: (a, b) => a - b,
    Mult: (a, b) => a * b,
    FloorDiv: (a, b) => (b ? Math.floor(a / b) : 0),
    Eq: (a, b) => +(a === b),
    NotEq: (a, b) => +(a !== b),
    Lt: (a, b) => +(a < b),
    LtE: (a, b) => +(a <= b),
    Gt: (a, b) => +(a > b),
    GtE: (a, b) => +(a >= b),
  };

  class Unknown extends Error {}

  function ofScenario(scenario, sides, answerTo) {
    const known = new Map(
      sides.map((side) => {
        const { result, bottled } = side;
        const [attacker, defender] = [scenario.roles && side.attacker, scenario.roles && !side.attacker];
        const facts = { won: result === "win", lost: result === "loss", drew: result === "draw", bottled, attacker, defender };
        const foes = sides.filter((other) => other !== side && (!scenario.roles || other.attacker !== side.attacker));
        Object.assign(facts, { has_roster: side.hasRoster, foe_count: foes.length });
        return [side, new Map(Object.entries(facts).map(([name, fact]) => [name, +fact]))];
      }),
    );

    function fact(side, name) {
      const [what, who] = name.split(".").reverse();
      if (!known.get(side).has(what)) throw new Unknown();
      if (!who) return known.get(side).get(what);
      const isFoe = (other) => other !== side && (!scenario.roles || other.attacker !== side.attacker);
      const among = sides.filter(who.endsWith("foe") ? isFoe : (other) => known.get(other).get(who));
      const values = among.map((other) => known.get(other).get(what)).sort((a, b) => (a > b) - (a < b));
      return values.at(who === "every_foe" ? 0 : -1) ?? 0;
    }

    function value(side, [operator, ...operands]) {
      if (operator === "Constant") return typeof operands[0] === "string" ? operands[0] : +operands[0];
      if (operator === "Fact") return fact(side, operands[0]);
      if (!(operator in OPERATORS)) throw new Unknown();
      return OPERATORS[operator](...operands.map((operand) => value(side, operand)));
    }

    // What turns on the casualties themselves is left for the server to settle.
    function isSettled(data, concerned) {
      try {
        return !!data.from_casualties && concerned.every((side) => value(side, data.settled));
      } catch (error) {
        if (error instanceof Unknown) return false;
        throw error;
      }
    }

    function put(data, concerned) {
      const [first] = concerned;
      const key = data.each ? `${data.key}.${first.key}` : data.key;
      const question = { ...data, key, label: data.label.replaceAll("{gang}", () => first.name), likely: value(first, data.likely) };
      let isWanted = concerned.some((side) => value(side, data.when));
      isWanted &&= !data.rosters_only || sides.some((side) => side.hasRoster);
      isWanted &&= !isSettled(data, concerned);
      if (data.kind === "gang") {
        const fitting = concerned.filter((side) => value(side, data.likely));
        question.options = [...concerned.map((side) => [side.key, side.name]), [NOBODY, data.nobody]];
        question.likely = fitting.length === 1 ? fitting[0].key : NOBODY;
      } else if (data.kind === "territory") {
        const held = concerned.filter((side) => !side.attacker).flatMap((side) => side.territories);
        Object.assign(question, { options: [...held, [NOBODY, data.nobody]], likely: NOBODY });
        isWanted &&= held.length > 0;
      } else if (data.kind !== "choice") {
        question.likely = Math.max(data.least, Math.min(data.kind === "flag" ? 1 : data.most, question.likely));
      }
      const answer = isWanted ? answerTo(question)[0] : question.likely;
      const asFact = { gang: (side) => +(answer === side.key), territory: () => (answer === NOBODY ? "" : answer), choice: () => answer };
      for (const side of concerned) known.get(side).set(data.key, asFact[data.kind]?.(side) ?? (+answer || 0));
      return isWanted ? [question] : [];
    }

    return scenario.questions.flatMap((data) => {
      try {
        return (data.each ? sides.map((side) => [side]) : [sides]).flatMap((concerned) => put(data, concerned));
      } catch (error) {
        // It turns on something that only the server knows, so it is left to its likely answer.
        if (error instanceof Unknown) return [];
        throw error;
      }
    });
  }

  // Against several gangs, a question offers what it would against each.
  function ofBattle([own, ...foes], answerTo) {
    const merged = new Map();
    for (const question of foes.flatMap((foe) => foe.questions)) {
      const earlier = merged.get(question.key) ?? question;
      const options = [...new Map([...earlier.options, ...question.options])];
      merged.set(question.key, { ...earlier, options, follows: earlier.follows?.concat(question.follows ?? []) });
    }
    const answers = new Map();
    const asked = [];
    const comesLast = (question) => +!!(question.follows && !question.about && !question.within);
    for (const question of [...merged.values()].sort((a, b) => comesLast(a) - comesLast(b))) {
      const { follows, about, besides, within, upTo, likely } = question;
      const ticks = (follows ?? []).flatMap((key) => answers.get(key) ?? []);
      if (!(own.result in likely) || (follows && !(about ? ticks.includes(about) : ticks.length))) continue;
      const options = question.options.filter(([key]) => !answers.get(besides)?.includes(key) && (!within || ticks.includes(key)));
      if (question.kind === "several" && !options.length) continue;
      const most = +answers.get(upTo)?.[0] || question.most;
      asked.push({ ...question, options, most, likely: foes.length === 1 || about ? likely[own.result] : null });
      answers.set(question.key, answerTo(asked.at(-1)).filter((key) => key !== NOBODY));
    }
    return asked;
  }

  return (scenario, sides, answerTo) => {
    const first = ofScenario(scenario, sides, answerTo);
    const own = new Set(scenario.questions.map((question) => question.key));
    return [...first, ...ofBattle(sides, answerTo).filter((question) => !own.has(question.key))];
  };
})();
