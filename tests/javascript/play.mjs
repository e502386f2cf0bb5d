// Plays whole games from an export, and prints all that it saw, a line for each game.
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";

const [script, count] = process.argv.slice(2);
const kit = await (await import(pathToFileURL(script).href)).load();
const LEVELS = [undefined, "hard", "normal", undefined, "easy"];

for (let seed = 0; seed < Number(count); seed++) {
  const game = kit.newGame({ seed, setup: kit.setups[seed % kit.setups.length] });
  const [level, moves] = [LEVELS[seed % LEVELS.length], []];
  const views = () => {
    const hash = createHash("sha1");
    for (const seat of game.seats) {
      const { observation, actionMask } = game.observe(seat);
      hash.update(observation).update(actionMask);
    }
    return hash.digest("hex");
  };
  while (!game.isOver) {
    const { action, odds, winChance } = game.advise({ level });
    moves.push({ seat: game.toMove, views: views(), action, best: odds[0].probability, winChance });
    game.apply(action);
  }
  const logs = game.seats.map((seat) => game.events(seat).map(({ text }) => text));
  const { setup, returns } = game;
  console.log(JSON.stringify({ seed, setup, level, moves, views: views(), returns, logs }));
}
