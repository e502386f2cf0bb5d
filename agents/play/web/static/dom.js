// Making elements. Strings only ever go in as text, so a pack's names can hold no markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {Child[]} children */
export function make(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  return fill(made, ...children);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return fill(made, ...children);
}

/** @template {Element} Parent @param {Parent} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
  return parent;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** A double click counts once: its second half would land on whatever has taken this place.
 * @param {() => unknown} act @returns {(event: MouseEvent) => void} */
export function once(act) {
  return (event) => void (event.detail < 2 && act());
}

/** @param {string} title @param {string} subtitle */
export function entitle(title, subtitle) {
  document.title = `${title} - ot-envs`;
  byId("title").textContent = title;
  byId("subtitle").textContent = subtitle;
}

/** @param {number} share */
export function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}
