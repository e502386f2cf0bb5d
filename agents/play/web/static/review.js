// Stepping through a record from one seat. The adviser's verdicts fill in the curve as they come.
/** @import { Outline, Verdict } from "./types.d.ts" */
import { byId, entitle, fill, make, percent, shape } from "./dom.js";
import { logLine } from "./log.js";
import { showPicture } from "./picture.js";
import { ask, askPatiently, notify } from "./server.js";

const [WIDTH, HEIGHT, MARGIN] = [340, 110, 8];
const COSTLY = 0.03; // of a win

/** @param {string} name @param {string} [wantedSeat] */
export async function openReview(name, wantedSeat) {
  /** @type {Outline} */
  const outline = await askPatiently("Playing it again", "outline", { name, seat: wantedSeat });
  const { steps, seat, adviser } = outline;
  /** @type {Map<number, Verdict>} by step */
  const verdicts = new Map();
  const address = new URLSearchParams({ review: name, seat });
  const [frame, curve] = [make("div", { id: "picture" }), make("figure", { id: "curve" })];
  const slider = make("input", { type: "range", max: String(steps.length - 1), ariaLabel: "Step" });
  const costs = steps.map(() => make("b"));
  const entries = steps.map(({ label, own, log }, i) => {
    const title = make(
      "button",
      { className: own ? "own" : "", onclick: () => go(i) },
      costs[i],
      label,
    );
    return make("li", {}, title, make("ol", {}, ...log.map(logLine)));
  });
  const verdict = make("p", { id: "verdict", ariaLive: "polite" });
  const judged = make("progress", { max: steps.filter(({ own }) => own).length || 1, value: 0 });
  let at = 0;

  /** @param {number} step */
  async function go(step) {
    at = step = Math.min(Math.max(step, 0), steps.length - 1);
    slider.value = String(step);
    history.replaceState(null, "", `/?${address}#${steps[step].move}`);
    entries.forEach((entry, i) => (entry.ariaCurrent = i === step ? "step" : null));
    entries[step].scrollIntoView({ block: "nearest" });
    redraw();
    const picture = await ask("picture", { name, seat, move: steps[step].move }).catch(notify);
    if (at === step && picture) showPicture(frame, picture);
  }

  function redraw() {
    const caption = make("figcaption", {}, `Win chance for ${seat}, by ${adviser}`, judged);
    const key = make(
      "small",
      {},
      "Beside each move: points lost or gained. Red is 3 or more lost.",
    );
    fill(curve, caption, drawCurve(outline, verdicts, at, go), key);
    const own = verdicts.get(at);
    const other = own?.advised
      ? `${adviser} prefers "${own.advised}": ${percent(own.chance + own.cost)}.`
      : `${adviser} agrees.`;
    fill(
      verdict,
      own && `With this move, before its dice: ${percent(own.chance)}. ${other} `,
      at === steps.length - 1 && outline.ending,
    );
  }

  const seats = make(
    "select",
    { id: "seat" },
    ...outline.seats.map((s) => new Option(s, s, false, s === seat)),
  );
  seats.onchange = () => {
    address.set("seat", seats.value);
    location.assign(`/?${address}#${steps[at].move}`);
  };
  slider.oninput = () => go(slider.valueAsNumber);
  addEventListener("keydown", ({ key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step && target !== slider && target !== seats) go(at + step);
  });
  const back = make("button", { onclick: () => go(at - 1) }, "Back");
  const next = make("button", { onclick: () => go(at + 1) }, "Next");
  entitle("Review", `${name}: ${outline.heading}`);
  fill(byId("tools"), make("label", {}, "Seen by ", seats));
  const controls = make("div", { id: "controls" }, back, slider, next);
  const side = make("aside", {}, curve, controls, verdict, make("ol", { id: "steps" }, ...entries));
  fill(byId("page"), frame, side).className = "table";
  await go(steps.findLastIndex(({ move }) => move <= Number(location.hash.slice(1))));

  for (const [i, { own, move }] of steps.entries()) {
    if (!own) continue;
    /** @type {Verdict} */
    const found = await askPatiently("The adviser is thinking", "verdict", { name, move });
    verdicts.set(i, found);
    const points = (-100 * found.cost).toFixed(1);
    costs[i].textContent = Number(points) ? points.replace(/^\d/, "+$&") : "0.0";
    costs[i].className = found.cost >= COSTLY ? "costly" : "";
    costs[i].title = `Points of win chance, against ${adviser}'s move`;
    judged.value += 1;
    redraw();
  }
  judged.hidden = true;
}

/** @param {Outline} outline @param {Map<number, Verdict>} verdicts @param {number} at
 * @param {(step: number) => unknown} go */
function drawCurve({ steps, result }, verdicts, at, go) {
  const last = Math.max(steps.length - 1, 1);
  const left = 4 * MARGIN;
  const x = (/** @type {number} */ step) => left + (step / last) * (WIDTH - left - MARGIN);
  const y = (/** @type {number} */ chance) => MARGIN + (1 - chance) * (HEIGHT - 2 * MARGIN);
  const points = [...verdicts].map(([step, { chance }]) => `${x(step)},${y(chance)}`);
  const isWhole = verdicts.size === steps.filter(({ own }) => own).length;
  if (result !== null && isWhole) points.push(`${x(last)},${y((result + 1) / 2)}`);
  const grid = [0, 0.5, 1].flatMap((chance) => [
    shape("line", { x1: left, x2: x(last), y1: y(chance), y2: y(chance) }),
    shape("text", { x: left - 4, y: y(chance) + 4 }, `${100 * chance}%`),
  ]);
  const costly = [...verdicts].filter(([, { cost }]) => cost >= COSTLY);
  const chart = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" },
    ...grid,
    shape("line", { class: "now", x1: x(at), x2: x(at), y1: 0, y2: HEIGHT }),
    shape("polyline", { points: points.join(" ") }),
    ...costly.map(([step, { chance }]) => shape("circle", { cx: x(step), cy: y(chance), r: 3 })),
  );
  chart.onpointerdown = ({ clientX }) => {
    const box = chart.getBoundingClientRect();
    go(Math.round(((((clientX - box.left) / box.width) * WIDTH - left) / (x(last) - left)) * last));
  };
  return chart;
}
