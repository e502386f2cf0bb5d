// Choosing a game, its options, a seat and an opponent; or a game that was saved.
/** @import { Catalogue, GameOption } from "./types.d.ts" */
import { byId, entitle, fill, make } from "./dom.js";
import { ask, askPatiently, notify } from "./server.js";

const OPPONENTS = {
  pretrained: "the trained network",
  best: "the strongest there is",
  scripted: "rules of thumb",
  random: "random moves",
};
const LEVELS = { easy: "easy", normal: "normal", hard: "hard" };
const DICE = { program: "the program rolls and draws", real: "I use my own dice and cards" };

export async function openLobby() {
  /** @type {Catalogue} */
  const { games, saved } = await askPatiently("Loading the games", "catalogue");
  const [seat, opponent] = [select("seat", {}), select("opponent", OPPONENTS)];
  const [level, dice] = [select("level", LEVELS, "normal"), select("dice", DICE)];
  const options = make("div", { id: "options" });
  const rows = [field("Your seat", seat), field("Opponent", opponent), field("Level", level)];
  const cards = games.map(({ name, summary }, i) => {
    const radio = make("input", { type: "radio", name: "game", value: name, checked: !i });
    return make("label", {}, radio, make("b", {}, name), make("small", {}, summary));
  });
  const form = make(
    "form",
    {},
    make("fieldset", { id: "games" }, make("legend", {}, "Game"), ...cards),
    make(
      "div",
      {},
      ...rows,
      field("Dice", dice),
      make("button", { id: "start" }, "Start"),
      make("details", {}, make("summary", {}, "Options"), options),
      saved.length > 0 && make("h2", {}, "Saved in this folder"),
      make("ul", { id: "saved" }, ...saved.map(savedGame)),
    ),
  );

  const settings = () => {
    /** @type {NodeListOf<HTMLInputElement>} */
    const inputs = options.querySelectorAll("[name]");
    const typed = Object.fromEntries([...inputs].map(({ name, value }) => [name, value]));
    return { game: form.game.value, options: typed };
  };
  const update = async () => {
    const asked = settings();
    /** @type {string[]} */
    const seats = await ask("seats", asked);
    if (JSON.stringify(asked) !== JSON.stringify(settings())) return;
    const chosen = seat.value;
    fill(seat, ...seats.map((name) => new Option(name)));
    if (seats.length > 1) seat.append(new Option("every seat", "all"));
    if ([...seat.options].some(({ value }) => value === chosen)) seat.value = chosen;
    rows[0].hidden = seats.length === 1;
    rows[1].hidden = seats.length === 1 || seat.value === "all";
    rows[2].hidden = rows[1].hidden || opponent.value !== "pretrained";
    notify();
  };
  const listOptions = () => {
    const game = games.find(({ name }) => name === form.game.value);
    fill(options, ...(game?.options ?? []).map(optionField));
  };

  form.onchange = ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "radio") listOptions();
    update().catch(notify);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.inert) return;
    form.inert = true;
    try {
      await update();
      const chosen = [seat, opponent, level, dice].map(({ id, value }) => [id, value]);
      const order = { ...settings(), ...Object.fromEntries(chosen) };
      location.assign(
        `/?${new URLSearchParams({ game: await askPatiently("Dealing", "deal", order) })}`,
      );
    } catch (error) {
      notify(error);
      form.inert = false;
    }
  };
  addEventListener("pageshow", () => (form.inert = false)); // after the browser's Back
  entitle("A new game", "");
  fill(byId("page"), form).className = "lobby";
  listOptions();
  await update();
}

/** Left blank, an option keeps its default. @param {GameOption} option */
function optionField({ name, choices, description, default: usual }) {
  const offered = (typeof usual === "boolean" ? [false, true] : choices).map(String);
  const isList = Array.isArray(usual);
  const input =
    offered.length && !isList
      ? make("select", { name }, new Option(String(usual ?? "any"), ""))
      : make("input", { name, placeholder: isList ? offered.join(", ") : String(usual ?? "") });
  if (input instanceof HTMLSelectElement) {
    input.append(
      ...offered.filter((each) => each !== String(usual)).map((each) => new Option(each)),
    );
  }
  return field(name, input, description);
}

/** @param {Catalogue["saved"][number]} saved */
function savedGame({ name, game, over }) {
  const href = `/?${new URLSearchParams({ [over ? "review" : "game"]: name })}`;
  return make(
    "li",
    {},
    make("a", { href }, `${over ? "Review" : "Carry on"} ${name}`),
    ` (${game})`,
  );
}

/** @param {string} id @param {Record<string, string>} choices @param {string} [chosen] */
function select(id, choices, chosen) {
  const options = Object.entries(choices).map(
    ([v, text]) => new Option(text, v, false, v === chosen),
  );
  return make("select", { id }, ...options);
}

/** @param {string} label @param {HTMLElement} input @param {string | null} [note] */
function field(label, input, note) {
  return make("label", { className: "field" }, label, input, note && make("small", {}, note));
}
