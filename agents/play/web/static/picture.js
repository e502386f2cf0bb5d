// The game's picture. The server draws it, and escapes every name in it.
/** @import { Picture } from "./types.d.ts" */
import { fill, make } from "./dom.js";

/** @param {HTMLElement} frame @param {Picture | null} picture */
export function showPicture(frame, picture) {
  const parse = (/** @type {string} */ svg) =>
    new DOMParser().parseFromString(svg, "image/svg+xml");
  const drawn = picture?.svg ? parse(picture.svg).documentElement : make("img", { alt: "" });
  if (picture?.image) drawn.setAttribute("src", picture.image);
  drawn.setAttribute("aria-hidden", "true");
  fill(frame, picture && drawn, picture && make("pre", { className: "unseen" }, picture.text));
}

/** @param {Element} spot */
export function actionsOf(spot) {
  return String(spot.getAttribute("data-actions")).split(" ").map(Number);
}
