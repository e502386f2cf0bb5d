// An ot-envs export, for Node or a browser. Every rule is in the .wasm file; the types are in .d.mts.
/** @import * as Api from "./kit.d.mts" */

const SAVE_FORMAT = 1;
const [WANTED, REFUSED] = [1, -1];
const [NONE, DIE, CHANCE] = [-1, -1, -1];
const EVENT_WORDS = 7; // its kind, its audience, and five values
const PLACEHOLDER = /\{\{|\}\}|\{([^:}]*)(?::([^}]*))?\}/g;

/** @type {typeof Api.load} */
export async function load(source = new URL("./kit.wasm", import.meta.url)) {
  const code = typeof source === "string" || source instanceof URL ? await read(source) : source;
  const module = code instanceof WebAssembly.Module ? code : await WebAssembly.compile(code);
  return new Kit((await WebAssembly.instantiate(module)).exports);
}

/** @param {string | URL} address */
async function read(address) {
  const url = new URL(address, import.meta.url);
  if (url.protocol === "file:") {
    const nodeOnly = "node:fs/promises"; // in a variable, so that bundlers leave it alone
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ nodeOnly)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: ${response.status}`);
  return response.arrayBuffer();
}

/** @implements {Api.DiceError} */
export class DiceError extends Error {
  name = "DiceError";

  /** @param {Api.Wanted} wanted @param {Api.Dice} dice @param {number} index */
  constructor(wanted, dice, index) {
    const what =
      "sides" in wanted
        ? `a die face from 1 to ${wanted.sides}`
        : `a draw from ${show(wanted.deck)}, one of: ${wanted.cards.join(", ")}`;
    const entry = `dice[${index}]`;
    super(`${entry}: ${index < dice.length ? `${show(dice[index])} is not` : "missing"} ${what}`);
    this.wanted = wanted;
    this.index = index;
  }
}

/** The module plays one game at a time, so each call first copies its game's bytes in. */
class Machine {
  /** @param {any} exports */
  constructor(exports) {
    /** @type {Record<string, (...numbers: number[]) => number>} */
    this.call = exports;
    const { buffer } = exports.memory;
    const text = new Uint8Array(buffer, exports.manifest.value);
    /** @type {Api.Manifest} */
    this.manifest = JSON.parse(new TextDecoder().decode(text.subarray(0, text.indexOf(0))));
    const { game_bytes, features, actions } = this.manifest;
    this.game = new Uint8Array(buffer, exports.game.value, game_bytes);
    this.observation = new Float32Array(buffer, exports.observation.value, features.length);
    this.actionMask = new Int8Array(buffer, exports.action_mask.value, actions.length);
    this.odds = new Float32Array(buffer, exports.odds.value, actions.length);
    this.value = new Float32Array(buffer, exports.value.value, 1);
    this.events = new Int32Array(buffer, exports.events.value);
    this.wanted = new Int32Array(buffer, exports.wanted.value);
  }
}

/** @implements {Api.Kit} */
class Kit {
  #machine;

  /** @param {WebAssembly.Exports} exports */
  constructor(exports) {
    this.#machine = new Machine(exports);
  }

  get manifest() {
    return this.#machine.manifest;
  }

  get setups() {
    return this.manifest.setups.map(({ name }) => name);
  }

  /** @type {Api.Kit["newGame"]} */
  newGame(options = {}) {
    const { seed, dice, setup = this.setups[0] } = only(options, "seed", "dice", "setup");
    return new Game(this.#machine, find("set-up", setup, this.setups), toSeed(seed), dice);
  }

  /** @type {Api.Kit["restore"]} */
  restore(saved) {
    if (saved?.format !== SAVE_FORMAT || !Array.isArray(saved.moves) || !/^\d+$/.test(saved.seed)) {
      throw new TypeError(
        `restore takes the object that save returned (format ${SAVE_FORMAT}), not its JSON text`,
      );
    }
    const ours = stamp(
      this.manifest,
      this.manifest.setups[find("set-up", saved.setup, this.setups)],
    );
    for (const key of /** @type {(keyof typeof ours)[]} */ (Object.keys(ours))) {
      const [then, now] = [saved[key], ours[key]].map(canonical);
      if (then !== now) throw new Error(`the saved game's ${key} is ${then}, not ${now}`);
    }
    const game = this.newGame({ seed: BigInt(saved.seed), dice: saved.dice, setup: saved.setup });
    for (const { action, dice } of saved.moves) game.apply(action, { dice });
    return game;
  }
}

/** @implements {Api.Game} */
class Game {
  #machine;
  #setup;
  /** @type {Api.Saved} */
  #saved;
  #bytes = new Uint8Array();
  /** @type {Int32Array[]} */
  #events = [];

  /** @param {Machine} machine @param {number} setup @param {bigint} seed @param {Api.Dice} [dice] */
  constructor(machine, setup, seed, dice) {
    this.#machine = machine;
    this.#setup = machine.manifest.setups[setup];
    const [low, high] = [seed, seed >> 32n].map((half) => Number(BigInt.asIntN(32, half)));
    this.#finish(machine.call.deal(setup, low, high, checkDice(dice)), dice);
    this.#saved = {
      format: SAVE_FORMAT,
      ...stamp(machine.manifest, this.#setup),
      seed: String(seed),
      ...(dice && { dice: [...dice] }),
      moves: [],
    };
  }

  get setup() {
    return this.#setup.name;
  }

  get seats() {
    return this.#setup.seats.map(({ name }) => name);
  }

  get cards() {
    return this.#machine.manifest.packs[this.#setup.pack_hash];
  }

  get toMove() {
    return this.seats[this.#enter().to_move()] ?? null;
  }

  get isOver() {
    return this.toMove === null;
  }

  get returns() {
    const { result } = this.#enter();
    return Object.fromEntries(this.seats.map((name, seat) => [name, result(seat)]));
  }

  legalActions() {
    const { is_legal } = this.#enter();
    return [...this.#machine.manifest.actions.keys()].filter((action) => is_legal(action));
  }

  /** @type {Api.Game["actionName"]} */
  actionName(action) {
    return this.#machine.manifest.actions[this.#number(action)];
  }

  /** @type {Api.Game["names"]} */
  names(list) {
    find("list", list, Object.keys({ ...this.#setup.names, ...this.#setup.dealt_names }));
    this.#enter();
    return [...this.#names(list)];
  }

  /** @type {Api.Game["observe"]} */
  observe(seat) {
    this.#enter().observe(seat === undefined ? NONE : find("seat", seat, this.seats));
    const { features } = this.#machine.manifest;
    const observation = this.#machine.observation.slice();
    return {
      observation,
      actionMask: this.#machine.actionMask.slice(),
      get values() {
        const unscaled = (/** @type {number} */ i) => observation[i] * features[i].scale;
        return Object.fromEntries(features.map((f, i) => [f.name, +unscaled(i).toPrecision(6)]));
      },
    };
  }

  /** @type {Api.Game["events"]} */
  events(seat) {
    const audience = seat === undefined ? ~0 : 1 << find("seat", seat, this.seats);
    this.#enter();
    return this.#events.filter((words) => words[1] & audience).map((words) => this.#tell(words));
  }

  /** @type {Api.Game["apply"]} */
  apply(action, options = {}) {
    const { dice } = only(options, "dice");
    const number = this.#number(action);
    const status = this.#enter().apply(number, checkDice(dice));
    if (status === REFUSED) {
      const legal = this.legalActions().map((each) => `${each} (${this.actionName(each)})`);
      const instead = this.isOver ? "the game is over" : `choose from: ${legal.join(", ")}`;
      throw new RangeError(`action ${number} (${this.actionName(number)}) is illegal; ${instead}`);
    }
    this.#finish(status, dice);
    this.#saved.moves.push({ action: this.actionName(number), ...(dice && { dice: [...dice] }) });
  }

  /** @type {Api.Game["ask"]} */
  ask(options = {}) {
    const { level } = only(options, "level");
    const seat = this.#setup.seats[this.#enter().to_move()];
    if (!seat) throw new Error("the game is over, so there is no move to ask for");
    if (!seat.opponent)
      throw new Error(`this export has no policy for the seat ${show(seat.name)}`);
    if (level !== undefined) find("level", level, seat.opponent.levels);
    return this.#machine.call.ask(level ? 1 + this.#machine.manifest.levels.indexOf(level) : 0);
  }

  /** @type {Api.Game["advise"]} */
  advise(options) {
    const action = this.ask(options);
    const { odds, value } = this.#machine;
    return {
      action,
      odds: this.legalActions()
        .map((each) => ({ action: each, name: this.actionName(each), probability: odds[each] }))
        .sort((a, b) => b.probability - a.probability),
      winChance: Number.isNaN(value[0]) ? null : Math.min(Math.max((value[0] + 1) / 2, 0), 1),
    };
  }

  save() {
    return structuredClone(this.#saved);
  }

  #enter() {
    this.#machine.game.set(this.#bytes);
    this.#machine.wanted[1] = 0; // no move is waiting for its dice
    return this.#machine.call;
  }

  /** Give a move that has begun its dice, and keep the result only if they fit exactly.
   * @param {number} status @param {Api.Dice} dice */
  #finish(status, dice = []) {
    const { call, events, game } = this.#machine;
    let index = 0;
    for (; status === WANTED; index++) {
      const [wanted, result] = this.#match(dice[index]);
      status = call.give(result);
      if (status === REFUSED) throw new DiceError(wanted, dice, index);
    }
    if (index < dice.length) throw new RangeError(`dice: ${show(dice.slice(index))} is left over`);
    this.#bytes = game.slice();
    for (let at = 0; at < call.event_count() * EVENT_WORDS; at += EVENT_WORDS) {
      if (events[at] !== CHANCE) this.#events.push(events.slice(at, at + EVENT_WORDS));
    }
  }

  /** What the move is waiting for, and this entry as the module takes it.
   * @param {unknown} entry @returns {[Api.Wanted, number]} */
  #match(entry) {
    const { wanted, manifest } = this.#machine;
    const [deck, choices] = wanted;
    if (deck === DIE) {
      const face = typeof entry === "string" && /^\s*\d+\s*$/.test(entry) ? Number(entry) : entry;
      return [{ sides: choices }, isBelow(face, choices + 1) ? face : NONE];
    }
    const named = this.#names(manifest.decks[deck]);
    const known = named.length ? named : [...Array(choices).keys()].map(String);
    const cards = known.filter((_, card) => card < choices && wanted[2 + card]);
    return [{ deck: manifest.decks[deck], cards }, findCard(entry, known)];
  }

  /** Of the game that is in the machine. Repeats of a dealt name are numbered.
   * @param {string} list */
  #names(list) {
    const candidates = this.#setup.dealt_names[list];
    if (!candidates) return this.#setup.names[list] ?? [];
    const [pick, picked] = [this.#machine.call[`name_in_${list}`], /** @type {number[]} */ ([])];
    while (pick(picked.length) !== NONE) picked.push(pick(picked.length));
    return picked.map((each, i) => {
      const copies = (/** @type {number[]} */ some) => some.filter((x) => x === each).length;
      return candidates[each] + (copies(picked) > 1 ? ` ${copies(picked.slice(0, i + 1))}` : "");
    });
  }

  /** @param {Int32Array} words @returns {Api.GameEvent} */
  #tell([kind, , ...numbers]) {
    const { type, template } = this.#machine.manifest.events[kind];
    /** @type {Pick<Api.GameEvent, "values" | "names">} */
    const { values, names } = { values: {}, names: {} };
    const text = template.replace(PLACEHOLDER, (whole, field, list) => {
      if (field === undefined) return whole[0];
      const value = (values[field] = Number(numbers.shift()));
      const name = list && this.#names(list).at(value);
      return typeof name === "string" ? (names[field] = name) : String(value);
    });
    return { type, values, names, text };
  }

  /** @param {unknown} action */
  #number(action) {
    const { actions } = this.#machine.manifest;
    if (isBelow(action, actions.length)) return action;
    if (typeof action === "string" && actions.includes(action)) return actions.indexOf(action);
    const range = `a number from 0 to ${actions.length - 1}`;
    throw new RangeError(`action ${show(action)} is neither ${range} nor one of manifest.actions`);
  }
}

/** What a saved game must share with the export that restores it.
 * @param {Api.Manifest} manifest @param {Api.Setup} setup */
function stamp({ game, rules_revision }, { name, pack_hash, options }) {
  return { game, rules_revision, pack_hash, setup: name, options };
}

/** As JSON, whatever order a store has left its keys in. @param {unknown} value */
function canonical(value) {
  return JSON.stringify(
    value,
    value && typeof value === "object" ? Object.keys(value).sort() : null,
  );
}

/** @param {unknown} seed */
function toSeed(seed = crypto.getRandomValues(new BigUint64Array(1))[0]) {
  if (isBelow(seed, 2 ** 53) || (typeof seed === "bigint" && seed >= 0n)) return BigInt(seed);
  throw new RangeError(`a seed is a whole number from 0 up, not ${show(seed)}`);
}

/** 1 if there are dice. @param {unknown} dice */
function checkDice(dice) {
  if (dice === undefined || Array.isArray(dice)) return dice ? 1 : 0;
  throw new TypeError(`dice is an array of faces and card names, not ${show(dice)}`);
}

/** A misspelt option would otherwise be ignored.
 * @template {object} T @param {T} options @param {string[]} keys */
function only(options, ...keys) {
  if (!options || typeof options !== "object" || Array.isArray(options)) {
    throw new TypeError(
      `options are an object, as in { ${keys.join(", ")} }, not ${show(options)}`,
    );
  }
  for (const key of Object.keys(options)) find("option", key, keys);
  return options;
}

/** @param {string} what @param {string} name @param {string[]} names */
function find(what, name, names) {
  if (names.includes(name)) return names.indexOf(name);
  throw new RangeError(`unknown ${what} ${show(name)}; choose from: ${names.join(", ")}`);
}

/** @param {unknown} value @param {number} limit @returns {value is number} */
function isBelow(value, limit) {
  return Number.isInteger(value) && Number(value) >= 0 && Number(value) < limit;
}

/** By its whole name or, as in Python, by enough of its words to tell it apart.
 * @param {unknown} typed @param {string[]} names */
function findCard(typed, names) {
  if (typeof typed !== "string" || !words(typed).length) return NONE;
  if (names.includes(typed)) return names.indexOf(typed);
  const [wanted, known] = [words(typed), names.map(words)];
  const fitting = known.filter((name) => wanted.every((word) => name.includes(word)));
  const whole = fitting.filter((name) => name.join() === wanted.join());
  const found = whole.length ? whole : fitting;
  return found.length === 1 ? known.indexOf(found[0]) : NONE;
}

/** Without case, accents or punctuation. @param {string} name @returns {string[]} */
function words(name) {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** @param {unknown} value */
function show(value) {
  const isData = typeof value === "string" || typeof value === "object";
  const text = isData ? JSON.stringify(value) : `${value}`;
  return text.length > 80 ? `${text.slice(0, 80)}...` : text;
}
