// Plays the openings given on stdin, and prints each one's choices with the network's inputs.
import { readFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { Opponent } from "../../examples/javascript/opponent.js";

const [model, manifest] = await Promise.all(process.argv.slice(2).map((path) => readFile(path)));
let uniforms, inputs;
const opponent = await Opponent.load(model, JSON.parse(manifest), () => uniforms.shift());
const { session } = opponent;
opponent.session = {
  run(feeds) {
    inputs.push({
      observation: [...feeds.observation.data],
      action_mask: [...feeds.action_mask.data],
    });
    return session.run(feeds);
  },
};

const answers = [];
for (const opening of await json(process.stdin)) {
  [uniforms, inputs] = [opening.uniforms, []];
  try {
    const duel = opponent.face(opening.team);
    const target = await duel.chooseTarget();
    const line_up = await duel.lineUp(opening.hand);
    answers.push({ target, line_up, variable: await duel.chooseVariable(), inputs });
  } catch (error) {
    answers.push({ error: error.message });
  }
}
console.log(JSON.stringify(answers));
