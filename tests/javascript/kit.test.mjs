// The module's own behaviour. KIT is the address of an export of solo HVT.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

const { load, DiceError } = await import(process.env.KIT);
const kit = await load();
const fighter = 'Cass "Ironwall" Murtagh';

// The rulebook's §19.
const DEAL = ["Arms Shipment Interception", "Gregor Vanchev", fighter, "Vasquez", "diallo"];
const walkthrough = () => kit.newGame({ dice: [...DEAL, "Security Patrol", 4] });
const MOVES = [
  ["deploy_0", [5, "System Failure", 2], 3],
  ["deploy_1", [5, "Disinformation", 6], 3],
  ["deploy_2", [2, "Rigged Entry Points", 1], 3],
  ["deploy_1", [6, " hostile  CONTACT", "3"], 3],
  ["medic_2_heals_2", [4], 3],
  ["deploy_0", [5, 5], 3],
  ["attack_with_0", [3], 2],
  ["attack_with_1", [4], 1],
  ["attack_with_2", [3, fighter, 5], 1],
  ["attack_with_0", [5], 0],
];

const everything = (game) => [game.save(), game.events(), game.observe().values, game.toMove];

test("a host mirrors the walkthrough, die for die", () => {
  const game = walkthrough();
  for (const [action, dice, hp] of MOVES) {
    game.apply(action, { dice });
    assert.equal(game.observe().values.hp, hp);
  }
  assert.deepEqual([game.returns, game.toMove, game.legalActions()], [{ operators: 1 }, null, []]);
  const { values, names } = game.events().find(({ type }) => type === "fired");
  assert.deepEqual([values.need, values.face, names.who], [3, 5, fighter]);
  assert.throws(() => game.ask(), /the game is over/);
  assert.throws(() => game.apply(0), /the game is over/);
});

test("a missing die or card is named", () => {
  const wanted = (dice) => {
    try {
      walkthrough().apply("deploy_0", { dice });
    } catch (error) {
      assert.ok(error instanceof DiceError);
      return error;
    }
  };
  assert.deepEqual(wanted([]).wanted, { sides: 6 });
  assert.match(wanted([]).message, /dice\[0\]: missing a die face from 1 to 6/);
  const { index, wanted: draw } = wanted([5]);
  assert.deepEqual([index, draw.deck, draw.cards.length], [1, "challenge", 17]);
  assert.match(
    wanted([5, "Security Patrol", 1]).message,
    /dice\[1\]: "Security Patrol" is not a draw/,
  );
});

test("a bad move or argument throws, and changes nothing", () => {
  const game = kit.newGame({ seed: 3 });
  const before = everything(game);
  for (const action of [3, -1, 76, 0.5, NaN, "0", "deploy", null, undefined, [0], 0n, 2 ** 32]) {
    assert.throws(() => game.apply(action), RangeError);
  }
  const tooMany = [5, kit.newGame().cards.challenges[0].name, 2, 2];
  for (const dice of [[], [0], [7], [1.5], [true], [5, 1], [5, "Nobody"], tooMany, "5", null]) {
    assert.throws(() => game.apply(0, { dice }), /dice/);
  }
  assert.throws(() => game.apply(0, [5]), TypeError);
  assert.throws(() => game.apply(0, { dices: [5] }), /unknown option "dices"/);
  assert.throws(() => game.ask({ level: "Hard" }), /choose from: easy, normal, hard/);
  assert.throws(() => game.ask("hard"), TypeError);
  assert.throws(() => game.observe("hvt"), /unknown seat/);
  assert.throws(() => game.events(0), /unknown seat/);
  assert.throws(() => game.names("toString"), /unknown list/);
  assert.throws(() => kit.newGame({ setup: "nightmare" }), /choose from: medium, easy/);
  for (const seed of [-1, 1.5, "1", null, 2 ** 53, -1n]) {
    assert.throws(() => kit.newGame({ seed }), /a seed is/);
  }
  assert.deepEqual(everything(game), before);
  const untouched = kit.newGame({ seed: 3 });
  for (const each of [game, untouched]) each.apply(0);
  assert.deepEqual(everything(game), everything(untouched));
});

test("a saved game goes on as it would have, in another instance", async () => {
  const other = await load(await readFile(new URL(process.env.KIT.replace(/mjs$/, "wasm"))));
  const game = walkthrough();
  game.apply("deploy_0", { dice: MOVES[0][1] });
  game.apply(game.ask());
  const saved = JSON.parse(JSON.stringify(game.save()));
  const again = other.restore(saved);
  while (!game.isOver) for (const each of [game, again]) each.apply(each.ask({ level: "easy" }));
  assert.deepEqual(everything(again), everything(game));

  assert.throws(() => kit.restore({ ...saved, pack_hash: "0" }), /pack_hash/);
  assert.throws(() => kit.restore({ ...saved, setup: "hard" }), /options/);
  assert.throws(() => kit.restore({ ...saved, moves: [{ action: "recover_0" }] }), /illegal/);
  assert.throws(() => kit.restore("{}"), TypeError);
});

test("games that are played in turn do not disturb each other", () => {
  const deal = () => kit.setups.map((setup, seed) => kit.newGame({ seed, setup }));
  const [together, apart] = [deal(), deal()];
  for (const game of apart) while (!game.isOver) game.apply(game.ask());
  while (together.some((game) => !game.isOver)) {
    for (const game of together) if (!game.isOver) game.apply(game.ask());
  }
  assert.deepEqual(together.map(everything), apart.map(everything));
});
