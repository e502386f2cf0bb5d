// The HVT player's opening of a duel, from an export and its manifest, in Node or a browser.
import * as ort from "onnxruntime-web";

export class Opponent {
  /** `model` is the .onnx file's bytes or URL, and `manifest` the parsed .manifest.json. */
  static async load(model, manifest, random = Math.random) {
    const { format, rules, roles } = manifest; // no roles: it plays any seat
    if (![1, 2].includes(format) || rules !== "hvt" || (roles.length && !roles.includes("hvt"))) {
      throw new Error("this example needs an export of hvt-duel's hvt seat, in format 1 or 2");
    }
    const session = await ort.InferenceSession.create(model);
    return Object.assign(new Opponent(), { session, manifest, random });
  }

  /** Start a duel against these operators, by name. Their number sets the difficulty. */
  face(team) {
    return new Duel(this, team);
  }

  /** Which of the `legal` action names to play. `values` has features by name; the rest are 0. */
  async choose(values, legal) {
    const { features, actions, temperature } = this.manifest;
    const observation = Float32Array.from(features, ({ name, scale, low }) =>
      Math.min(Math.max((values[name] ?? 0) / scale, low), 1),
    );
    const mask = Float32Array.from(actions, (name) => legal.includes(name));
    const { action, probabilities } = await this.session.run({
      observation: new ort.Tensor(observation, [1, observation.length]),
      action_mask: new ort.Tensor(mask, [1, mask.length]),
    });
    const chosen = temperature ? sample(probabilities.data, this.random()) : Number(action.data[0]);
    return legal.indexOf(actions[chosen]);
  }
}

/** Call its three methods in order: the target is chosen before the hand is drawn. */
class Duel {
  constructor(opponent, team) {
    this.opponent = opponent;
    ({ cards: this.cards, tables: this.tables } = opponent.manifest);
    this.team = team.map((name) => find(this.cards.operators, name));
    this.start = Object.values(this.tables.start.values).find((s) => s.operators === team.length);
    if (!this.start) throw new Error(`no difficulty has a team of ${team.length}`);
    this.hand = [];
    this.line = [];
  }

  /** The target's name. */
  async chooseTarget() {
    this.hand = [];
    this.line = [];
    const values = this.#observe("target");
    const legal = this.cards.targets.map((_, target) => {
      values[`firepower[${target}]`] = sum(this.#hits(target));
      values[`target_attacks[${target}]`] = sum(this.tables.attacks.values[target]);
      return `target_${target}`;
    });
    this.target = await this.opponent.choose(values, legal);
    return this.cards.targets[this.target].name;
  }

  /** Five of the eight challenges' names, in the order that the team will meet them. */
  async lineUp(hand) {
    if (this.target === undefined) throw new Error("choose the target first");
    if (hand.length !== 8 || new Set(hand).size !== 8)
      throw new Error("a hand is 8 different cards");
    this.hand = hand.map((name) => find(this.cards.challenges, name)).sort((a, b) => a - b);
    this.line = [];
    while (this.line.length < this.start.challenges_left) {
      const left = this.hand.filter((card) => !this.line.includes(card));
      const legal = left.map((card) => `line_up_${this.hand.indexOf(card)}`);
      this.line.push(left[await this.opponent.choose(this.#observe("line_up"), legal)]);
    }
    return this.line.map((card) => this.cards.challenges[card].name);
  }

  /** The first challenge's variable, from 1 to 6. */
  async chooseVariable() {
    if (!this.line.length) throw new Error("line up the cards first");
    const [card] = this.line;
    const { initiative, variables } = this.cards.challenges[card];
    const values = this.#observe("variable", card);
    values[`revealed[${card}]`] = 1;
    values["challenge.initiative"] = initiative;
    variables.forEach((number, i) => (values[`challenge.variables[${i}]`] = number));
    this.#clears(card).forEach((faces, i) => (values[`team[${i}].clears`] = faces));
    const legal = variables.map((_, i) => `variable_${i + 1}`);
    return 1 + (await this.opponent.choose(values, legal));
  }

  /** The features that every decision has, while nobody has deployed. `open` is a challenge. */
  #observe(phase, open) {
    const { cards, tables, target } = this;
    const { options } = this.opponent.manifest;
    const values = {
      ...this.start,
      [`phase[${phase}]`]: 1,
      is_hvt: 1,
      duel: 1,
      tagged_criticals: options.criticals === "tagged",
      wounded_deploy_freely: options.wounded_deploy === "free",
      hvt_picks_target: options.hvt_picks_target,
      lined_up: this.line.length,
      ...(tables.ratings && this.#observeChallenges(open)), // an export of 0.1.0 reads none of these
    };
    const put = (prefix, fields) => {
      for (const [field, value] of Object.entries(fields)) values[`${prefix}.${field}`] = value;
    };
    this.team.forEach((card, i) => {
      const { archetype, init } = cards.operators[card];
      const heals = tables.heals.values[card];
      put(`team[${i}]`, { active: 1, fresh: 1, init, heals, [`archetype[${archetype}]`]: 1 });
    });
    if (phase === "target") return values;

    tables.attacks.values[target].forEach((faces, i) => (values[`attacks[${i}]`] = faces));
    this.#hits(target).forEach((hits, i) => {
      put(`team[${i}]`, { hits, hits_if_active: hits, matches: this.#matches(target)[i] });
    });
    this.hand.forEach((card, i) => {
      values[`hand[${i}].place`] = this.line.indexOf(card) + 1;
      this.#clears(card).forEach((faces, j) => (values[`hand[${i}].clears[${j}]`] = faces));
    });
    return values;
  }

  /** What the challenges ask of this team: the unrevealed ones, the hand, and the open one. */
  #observeChallenges(open) {
    const { challenges } = this.cards;
    const { clears, good, kills, ratings, recovers } = this.tables;
    const deck = [...challenges.keys()].filter((card) => card !== open);
    const experts = (card) => sum(this.team.map((operator) => good.values[card][operator]));
    const uncovered = deck.filter((card) => !experts(card));
    const withInitiative = (cards) => sum(cards.map((card) => challenges[card].initiative));
    const values = {
      "deck.cards": deck.length,
      "deck.initiative": withInitiative(deck),
      "deck.uncovered": uncovered.length,
      "deck.uncovered_initiative": withInitiative(uncovered),
    };
    this.team.forEach((operator, i) => {
      const faces = deck.flatMap((card) => clears.values[card][operator][0]);
      values[`skills[${i}].clears_ahead`] = sum(faces);
      values[`skills[${i}].good_cards`] = sum(deck.map((card) => good.values[card][operator]));
      values[`skills[${i}].rating`] = ratings.values[open]?.[operator];
    });
    this.hand.forEach((card, i) => (values[`hand_good[${i}]`] = experts(card)));
    kills.values[open]?.forEach((flag, i) => (values[`variables[${i}].kills`] = flag));
    recovers.values[open]?.forEach((flag, i) => (values[`variables[${i}].recovers`] = flag));
    return values;
  }

  // One entry for each operator. The 0 in a table's index says "not Wounded".

  #matches(target) {
    const { operators, targets } = this.cards;
    return this.team.map((card) =>
      targets[target].vulnerable_to.includes(operators[card].archetype),
    );
  }

  #hits(target) {
    const matchAlive = Number(this.#matches(target).includes(true));
    return this.team.map((card) => this.tables.hits.values[target][card][0][matchAlive]);
  }

  #clears(challenge) {
    return this.team.map((card) => this.tables.clears_hardest.values[challenge][card][0]);
  }
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

function find(cards, name) {
  const index = cards.findIndex((card) => card.name === name);
  if (index < 0) throw new Error(`no card is named ${name}; see the manifest's cards`);
  return index;
}

/** The index at which the running total of `shares` passes `uniform` of the whole. */
function sample(shares, uniform) {
  let left = uniform * sum(shares);
  const index = shares.findIndex((share) => (left -= share) < 0);
  return index < 0 ? shares.findLastIndex((share) => share > 0) : index; // by rounding
}
