// What has happened, a line at a time, with its dice.
/** @import { Entry } from "./types.d.ts" */
import { make, shape } from "./dom.js";

const PIPS = ["4", "26", "246", "0268", "02468", "023568"]; // places on a grid of three by three
const [LINE_MS, LONGEST_MS] = [260, 2600];

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number} face */
export function die(face) {
  const pips = [...(PIPS[face - 1] ?? "")].map(Number).map((place) => {
    return shape("circle", { cx: 5 + 5 * (place % 3), cy: 5 + 5 * Math.floor(place / 3), r: 1.9 });
  });
  const marks = pips.length ? pips : [shape("text", { x: 10, y: 15 }, String(face))];
  const attributes = { class: "die", viewBox: "0 0 20 20", role: "img", "aria-label": face };
  return shape("svg", attributes, shape("rect", { width: 20, height: 20, rx: 4 }), ...marks);
}

/** @param {Entry} entry */
export function logLine({ text, dice, kind }) {
  return make("li", { className: kind }, make("span", {}, text), ...dice.map(die));
}

export class Log {
  element = make("ol", { id: "log", tabIndex: 0, ariaLabel: "What has happened" });
  /** @type {string[]} */
  #shown = [];

  /** New lines come in one after another. Returns how many milliseconds that takes.
   * @param {Entry[]} entries @param {boolean} afresh unless the lines go on from the last news */
  show(entries, afresh) {
    const [keys, lines] = [entries.map((each) => JSON.stringify(each)), this.element.children];
    let same = 0;
    while (same < keys.length && keys[same] === this.#shown[same]) same++;
    const isNews = same === this.#shown.length && same > 0;
    while (lines.length > same) this.element.lastChild?.remove();
    if (afresh) this.element.querySelectorAll(".news").forEach((e) => e.classList.remove("news"));

    const added = entries.slice(same).map(logLine);
    const step = isNews && !calm.matches ? Math.min(LINE_MS, LONGEST_MS / added.length) : 0;
    added.forEach((line, i) => {
      line.classList.toggle("news", isNews);
      line.style.setProperty("--delay", `${i * step}ms`);
    });
    this.element.append(...added);
    this.element.ariaLive = "polite";
    this.#shown = keys;
    return step * added.length;
  }

  showEnd() {
    this.element.scrollTop = this.element.scrollHeight;
  }
}
