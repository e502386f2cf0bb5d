// Asking the server, and telling the person when that takes a while or goes wrong.
import { byId, pause } from "./dom.js";

const PATIENCE_MS = 300;

export class Unreachable extends Error {}

/** @param {string} what @param {object} body @returns {Promise<any>} */
export async function ask(what, body = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(`/api/${what}`, { ...request, body: JSON.stringify(body) }).catch(
    () => {
      throw new Unreachable("The server is not answering. Start it again; no move is lost.");
    },
  );
  if (response.ok) return response.json();
  if (response.status === 400) throw new Error((await response.json()).error);
  throw new Error(`The server failed (${response.status}). Its terminal may say why.`);
}

/** `ask`, with a progress bar if it is slow.
 * @param {string} doing @param {string} what @param {object} [body] */
export async function askPatiently(doing, what, body) {
  const [progress, start] = [byId("progress"), Date.now()];
  let answered = false;
  const watch = async () => {
    for (await pause(PATIENCE_MS); !answered; await pause(PATIENCE_MS)) {
      if (progress.hidden) progress.children[1].textContent = doing;
      progress.hidden = false;
      const { compiling = [] } = await ask("status").catch(() => ({}));
      const reason = compiling.length ? `Compiling ${compiling[0]}, for its first use only` : doing;
      progress.children[1].textContent = `${reason} (${Math.round((Date.now() - start) / 1000)} s)`;
    }
  };
  watch();
  try {
    return await ask(what, body);
  } finally {
    answered = progress.hidden = true;
  }
}

export async function reconnected() {
  while (!(await ask("status").catch(() => null))) await pause(500);
}

/** With nothing to say, it clears the last notice. @param {unknown} [what] */
export function notify(what) {
  byId("notice").textContent = what instanceof Error ? what.message : String(what ?? "");
  byId("notice").hidden = !what;
}
