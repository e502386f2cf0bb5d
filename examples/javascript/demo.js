// A team, a hand, and what the exported player does with them.
import { Opponent } from "./opponent.js";

export async function demo(model, manifest, say) {
  const team = deal(
    manifest.cards.operators.filter((card) => !card.generic),
    3,
  );
  const duel = (await Opponent.load(model, manifest)).face(team);
  say(`Team:     ${team.join(", ")}`);
  say(`Target:   ${await duel.chooseTarget()}`);
  const hand = deal(manifest.cards.challenges, 8);
  say(`Hand:     ${hand.join(", ")}`);
  say(`Line-up:  ${(await duel.lineUp(hand)).join(", ")}`);
  say(`Variable: ${await duel.chooseVariable()}`);
}

function deal(cards, count) {
  const deck = cards.map((card) => card.name);
  return Array.from({ length: count }, () => deck.splice(Math.random() * deck.length, 1)[0]);
}
