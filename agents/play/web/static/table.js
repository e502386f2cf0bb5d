// Playing one game. The server holds it; this page shows its latest view, and sends deeds.
/** @import { Hint, Move, View, Wanted } from "./types.d.ts" */
import { byId, entitle, fill, make, once, pause, percent } from "./dom.js";
import { calm, die, Log } from "./log.js";
import { actionsOf, showPicture } from "./picture.js";
import { ask, askPatiently, notify, reconnected, Unreachable } from "./server.js";

const OPPONENT_MS = 450; // between its moves, once their lines have come in
const FEW_PLACES = 12;
const DOING = { hint: "The adviser is thinking", undo: "Taking it back" };

/** @param {string} name */
export async function openTable(name) {
  new Table(name, await askPatiently("Setting the table", "table", { name }));
}

/** @param {Hint} hint */
function explain({ adviser, action, chances, is_exact }) {
  const line = `${is_exact ? "Exact" : "Estimated"} win chances. ★ is ${adviser}'s choice`;
  return (
    line + (chances[0][0] === action ? "." : ", which goes by its own judgement, not by these.")
  );
}

class Table {
  /** @type {string} */
  #name;
  /** @type {View} */
  #view;
  #busy = false;
  #log = new Log();
  #frame = make("div", { id: "picture" });
  #tip = make("div", { id: "tip", hidden: true });
  #prompt = make("section", { id: "prompt" });
  #hintButton = make("button", { id: "hint", onclick: () => this.#act("hint") }, "Hint");
  #undoButton = make("button", { id: "undo", onclick: once(() => this.#act("undo")) }, "Undo");

  /** @param {string} name @param {View} view */
  constructor(name, view) {
    [this.#name, this.#view] = [name, view];
    const rules = make("button", { onclick: () => this.#showRules().catch(notify) }, "Rules");
    fill(byId("tools"), this.#hintButton, this.#undoButton, rules);
    const side = make("aside", {}, this.#log.element, this.#prompt);
    fill(byId("page"), this.#frame, side, this.#tip).className = "table";
    addEventListener("focus", () => this.#refresh()); // another tab may have moved
    this.#show(view, true);
  }

  /** @param {"play" | "give" | "advance" | "undo" | "hint"} verb @param {number | string} [value] */
  async #act(verb, value) {
    if (this.#busy) return;
    const { turn, agents } = this.#view;
    const usual = Object.keys(agents).length ? "The opponent is thinking" : "Playing";
    const doing = verb === "hint" || verb === "undo" ? DOING[verb] : usual;
    byId("page").ariaBusy = String((this.#busy = true));
    try {
      const answer = await askPatiently(doing, "act", { name: this.#name, turn, verb, value });
      const missed = answer.stale && verb !== "advance";
      notify(
        missed ? "The game had moved on, perhaps in another tab. This is it now." : answer.notice,
      );
      if (answer.hint) this.#offerMoves(answer.hint);
      else this.#show(answer, verb !== "advance");
    } catch (error) {
      notify(error);
      if (error instanceof Unreachable) reconnected().then(() => location.reload());
    } finally {
      byId("page").ariaBusy = String((this.#busy = false));
    }
  }

  async #refresh() {
    const before = this.#view;
    const view = await ask("table", { name: this.#name }).catch(() => before);
    if (this.#view === before && !this.#busy && view.turn !== before.turn) this.#show(view, true);
  }

  /** @param {View} view @param {boolean} afresh */
  #show(view, afresh) {
    this.#view = view;
    const others = Object.entries(view.agents).map(([seat, agent]) => ` ${seat} is ${agent}.`);
    entitle(view.game, `You are ${view.seat}.${others.join("")} Kept in ${this.#name}.`);
    this.#hintButton.disabled = !view.moves.length;
    this.#undoButton.disabled = !view.can_undo;
    this.#tip.hidden = true;
    showPicture(this.#frame, view.picture);
    this.#frame.append(...view.instructions.map((text) => make("p", {}, text)));
    this.#frame.classList.toggle("before", Boolean(view.wanted && view.picture));
    this.#wireSpots();

    const telling = this.#log.show(view.log, afresh);
    if (view.ending) this.#showEnding(view.ending);
    else if (view.wanted) this.#askFor(view.wanted);
    else if (view.waiting) this.#ask("The opponent is moving.");
    else this.#offerMoves();
    if (view.waiting) this.#advanceAfter(calm.matches ? 0 : telling + OPPONENT_MS);
  }

  /** @param {number} milliseconds */
  async #advanceAfter(milliseconds) {
    const view = this.#view;
    do await pause(milliseconds);
    while (this.#busy);
    if (this.#view === view) this.#act("advance");
  }

  /** @param {string} question @param {import("./dom.js").Child[]} answers */
  #ask(question, ...answers) {
    fill(this.#prompt, make("h2", { id: "question" }, question), ...answers);
    /** @type {HTMLElement | null} */
    const first = this.#prompt.querySelector("button, summary, a");
    first?.focus({ preventScroll: true });
    this.#prompt.scrollTop = 0;
    this.#log.showEnd();
  }

  /** @param {Hint} [hint] */
  #offerMoves(hint) {
    const { moves, question } = this.#view;
    const chances = new Map(hint?.chances);
    const ranked = [...chances.keys()].flatMap((a) => moves.filter(({ action }) => action === a));
    const rest = moves.filter(({ action }) => !chances.has(action));
    const places = rest.filter(({ place }) => place);
    const folded = places.length > FEW_PLACES ? places : [];
    const button = (/** @type {Move} */ move) => {
      const made = this.#moveButton(move);
      const [chance, advised] = [chances.get(move.action), move.action === hint?.action];
      const label = chance !== undefined && `${advised ? "★ " : ""}${percent(chance)}`;
      if (label) made.prepend(make("b", { className: advised ? "advised" : "" }, label));
      return made;
    };
    this.#ask(
      question || "Your move",
      hint && make("p", {}, explain(hint)),
      folded.length > 0 && !hint && make("p", {}, "Click a place on the map."),
      ...[...ranked, ...rest.filter((move) => !folded.includes(move))].map(button),
      folded.length > 0 &&
        make(
          "details",
          {},
          make("summary", {}, `List the ${folded.length} places`),
          ...folded.map(button),
        ),
    );
    for (const spot of this.#frame.querySelectorAll(".spot")) {
      spot.classList.toggle(
        "advised",
        actionsOf(spot).some((action) => action === hint?.action),
      );
    }
  }

  /** @param {Move} move */
  #moveButton({ action, name, note }) {
    const light = (/** @type {boolean} */ lit) => () => {
      const spots = this.#frame.querySelectorAll(`[data-actions~="${action}"]`);
      spots.forEach((spot) => spot.classList.toggle("lit", lit));
    };
    const [on, off, onclick] = [light(true), light(false), once(() => this.#act("play", action))];
    return make(
      "button",
      {
        className: "move",
        value: String(action),
        onclick,
        onmouseenter: on,
        onmouseleave: off,
        onfocus: () => document.activeElement?.matches(":focus-visible") && on(),
        onblur: off,
      },
      name,
      note && make("small", {}, note),
    );
  }

  #wireSpots() {
    /** @type {NodeListOf<SVGElement>} */
    const spots = this.#frame.querySelectorAll(".spot");
    for (const spot of spots) {
      const moves = this.#view.moves.filter(({ action }) => actionsOf(spot).includes(action));
      spot.onclick = once(() => {
        if (moves.length === 1) return this.#act("play", moves[0].action);
        const back = make("button", { onclick: () => this.#offerMoves() }, "All moves");
        this.#ask("Which one?", ...moves.map((move) => this.#moveButton(move)), back);
      });
      spot.onmousemove = ({ clientX, clientY }) => {
        fill(
          this.#tip,
          ...moves.map(({ name, note }) => make("p", {}, name, make("small", {}, note))),
        );
        this.#tip.hidden = false;
        const top = Math.min(clientY + 18, innerHeight - this.#tip.offsetHeight);
        this.#tip.style.translate = `${clientX + 16}px ${top}px`;
      };
      spot.onmouseleave = () => (this.#tip.hidden = true);
    }
  }

  /** @param {Wanted} wanted */
  #askFor({ prompt, deck, choices, purpose, given }) {
    const show = (/** @type {number | string} */ entry) =>
      typeof entry === "number" ? die(entry) : `${entry} `;
    const answers = choices
      .toSorted((a, b) => `${a}`.localeCompare(`${b}`, "en", { numeric: true }))
      .map((entry) => {
        const onclick = once(() => this.#act("give", entry));
        return make("button", { className: "answer", value: String(entry), onclick }, show(entry));
      });
    this.#ask(
      prompt,
      purpose && make("p", { id: "purpose" }, purpose),
      given.length > 0 && make("p", {}, "So far: ", ...given.map(show)),
      make("div", { className: deck ? "cards" : "faces" }, ...answers),
      make(
        "button",
        { onclick: once(() => this.#act("give")) },
        deck ? "Draw for me" : "Roll for me",
      ),
    );
  }

  /** @param {NonNullable<View["ending"]>} ending */
  #showEnding({ result, seed }) {
    const secrets = this.#view.log.filter(({ kind }) => kind === "secret");
    const href = `/?${new URLSearchParams({ review: this.#name, seat: this.#view.seat })}`;
    this.#ask(
      ["You lose.", "A draw.", "You win."][result + 1],
      make(
        "p",
        {},
        make("a", { href, id: "review" }, "Review this game"),
        `. Its seed was ${seed}.`,
      ),
      secrets.length > 0 && make("h3", {}, "What you could not see"),
      make("ul", { id: "secrets" }, ...secrets.map(({ text }) => make("li", {}, text))),
    );
  }

  async #showRules() {
    /** @type {string} */
    const text = await ask("rules", { name: this.#name });
    const paragraphs = text.split("\n").map((line) => make("p", {}, line));
    const close = make("form", { method: "dialog" }, make("button", {}, "Close"));
    const dialog = make("dialog", { onclose: () => dialog.remove() }, ...paragraphs, close);
    document.body.appendChild(dialog).showModal();
  }
}
