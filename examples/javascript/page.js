// A whole duel against an export. The export has every rule; this page only shows what it says.
/** @import { Game, Kit, Level } from "../../agents/exports/kit/kit.d.mts" */
/** @typedef {{ game: Game, seat: string, level: Level }} Duel */
/** @typedef {[title: string, ...notes: (string | false)[]]} Face */

const EXPORT = "./duel.mjs";
const PAUSE_MS = 450; // before each of the opponent's moves
const QUESTIONS = {
  target: "Choose the target.",
  line_up: "Line up the next challenge, face down.",
  variable: "Choose this challenge's variable: the least face that can clear it.",
  deployment: "Who faces this challenge?",
  attack: "Attack the target, or try to recover.",
  victim: "Whom does the target fire at?",
};

const form = /** @type {HTMLFormElement} */ (byId("start"));
/** @type {Duel} */
let current;

try {
  offer(await (await import(EXPORT)).load());
} catch (error) {
  const command = "ot-envs export pretrained --game hvt-duel --out duel.wasm";
  byId("status").textContent = `${error}. In this page's folder, run: ${command}`;
}

/** A person can take a seat if the export plays the other. @param {Kit} kit */
function offer(kit) {
  const [hvt, operators] = kit.manifest.setups[0].seats;
  const seats = [hvt.opponent && operators.name, operators.opponent && hvt.name];
  form.seat.append(...seats.flatMap((name) => (name ? new Option(name) : [])));
  form.setup.append(...kit.setups.map((name) => new Option(name)));
  form.seat.onchange = () => {
    const { levels = [] } = (form.seat.value === hvt.name ? operators : hvt).opponent ?? {};
    form.level.replaceChildren(...levels.map((name) => new Option(name, name, true, true)));
  };
  form.seat.onchange();
  form.onsubmit = (event) => {
    event.preventDefault();
    const game = kit.newGame({ setup: form.setup.value });
    play((current = { game, seat: form.seat.value, level: form.level.value }));
  };
  form.requestSubmit();
}

/** Show the table, and let the opponent move until it is the person's turn. @param {Duel} duel */
async function play(duel) {
  const { game, seat, level } = duel;
  show(duel);
  while (!game.isOver && game.toMove !== seat) {
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    if (duel !== current) return;
    game.apply(game.ask({ level }));
    show(duel);
  }
}

/** @param {Duel} duel */
function show(duel) {
  const { game, seat } = duel;
  const [{ values }, events] = [game.observe(seat), game.events(seat)];
  const told = (/** @type {string} */ type) => events.filter((event) => event.type === type);
  const cardsOf = (/** @type {string} */ type) => told(type).map((event) => event.values.card);

  const targets = cardsOf("targeted").map((target) => {
    const turn = told("turn_began").length;
    const face = targetFace(game, target, told("confronted")[0]?.values.attack);
    return card([...face, `${values.hp} HP${turn ? `, turn ${turn}` : ""}`]);
  });
  byId("target").replaceChildren(...(targets.length ? targets : [card(["Not chosen"], "done")]));

  const [revealed, laid, cleared] = [cardsOf("revealed"), cardsOf("lined_up"), told("deployed")];
  const gauntlet = Array.from({ length: cleared.length + values.challenges_left }, (_, place) => {
    const name = game.cards.challenges[revealed[place] ?? laid[place]]?.name ?? "?";
    if (place < cleared.length) return card([name], "done");
    if (place >= revealed.length)
      return card([name], place < values.lined_up ? "face-down" : "done");
    const threshold = values["challenge.threshold"];
    return card([
      ...challengeFace(game, revealed[place]),
      threshold > 0 && `Variable ${threshold}+`,
    ]);
  });
  byId("gauntlet").replaceChildren(...gauntlet);

  const team = told("joined").map(({ names }, i) => {
    const [active, wounded] = [values[`team[${i}].active`], values[`team[${i}].wounded`]];
    const status = active ? "Active" : wounded ? "Wounded" : "KIA";
    const kind = names.archetype + (values[`team[${i}].init`] ? " with Init" : "");
    return card([names.who, kind, status], active ? "" : wounded ? "wounded" : "done");
  });
  byId("team").replaceChildren(...team);

  const hand = cardsOf("drew").sort((a, b) => a - b);
  const moves = (game.toMove === seat ? game.legalActions() : []).map((action) => {
    const button = card(moveFace(game, values, hand, game.actionName(action)), "", "button");
    button.onclick = ({ detail }) => {
      if (detail > 1) return; // a double click is one move
      game.apply(action);
      play(duel);
    };
    return button;
  });
  byId("moves").replaceChildren(...moves);
  moves[0]?.focus({ preventScroll: true });

  const question = Object.entries(QUESTIONS).find(([phase]) => values[`phase[${phase}]`])?.[1];
  const ending = game.returns[seat] > 0 ? "You win." : "You lose.";
  byId("status").textContent = (moves.length ? question : question && "Their move.") ?? ending;
  byId("log").replaceChildren(...events.map(({ text }) => element("li", text)));
  byId("log").scrollTop = byId("log").scrollHeight;
}

/** A move in words, from its fixed name. The numbers in that are places, from 0.
 * @param {Game} game @param {Record<string, number>} values @param {number[]} hand
 * @param {string} name @returns {Face} */
function moveFace(game, values, hand, name) {
  const [n, patient] = (name.match(/\d+/g) ?? []).map(Number);
  const team = game.names("team");
  const needs = (/** @type {string} */ faces) => `needs ${7 - values[faces]}+`;
  switch (name.split("_")[0]) {
    case "target":
      return targetFace(game, n);
    case "line":
      return challengeFace(game, hand[n]);
    case "variable":
      return [`Variable ${n}`, `${values[`challenge.variables[${n - 1}]`]}+`];
    case "deploy":
      return [`Deploy ${team[n]}`, needs(`team[${n}].clears`)];
    case "medic":
      return [`Heal ${team[patient]}`, `by ${team[n]}`];
    case "attack":
      return [`Attack with ${team[n]}`, needs(`team[${n}].hits`)];
    case "recover":
      return [`Recover ${team[n]}`];
    default:
      return [`Fire at ${team[n]}`];
  }
}

/** @param {Game} game @param {number} target @param {number} [rolled] @returns {Face} */
function targetFace(game, target, rolled) {
  const { name, vulnerable_to, threshold, attacks } = game.cards.targets[target];
  /** @type {{ threshold: number }[]} */
  const possible = rolled === undefined ? attacks : [attacks[rolled]];
  const needs = possible.map((attack) => `${attack.threshold}+`).join(" ");
  return [name, `Weak to ${vulnerable_to.join(", ")}: ${threshold}+`, `Attacks on ${needs}`];
}

/** @param {Game} game @param {number} challenge @returns {Face} */
function challengeFace(game, challenge) {
  const { name, good, ordinary, initiative } = game.cards.challenges[challenge];
  return [
    name,
    `Good: ${good.join(", ") || "nobody"}`,
    `Ordinary: ${ordinary.join(", ") || "nobody"}`,
    initiative && "Initiative",
  ];
}

/** @param {Face} face */
function card([title, ...notes], className = "", tag = "div") {
  const lines = notes.flatMap((note) => (note ? element("small", note) : []));
  return Object.assign(element(tag, element("b", title), ...lines), { className });
}

/** Strings go in as text, so a pack's names can hold no markup.
 * @param {string} tag @param {(Node | string)[]} children */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
