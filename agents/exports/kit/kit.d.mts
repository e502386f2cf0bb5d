// The types of an ot-envs export. docs/export.md in ot-envs describes it.

/** Load the .wasm file beside this module, or else the given bytes, address or compiled module. */
export function load(source?: BufferSource | URL | string | WebAssembly.Module): Promise<Kit>;

export interface Kit {
  readonly manifest: Manifest;
  /** The names of the set-ups. The first is the default. */
  readonly setups: string[];
  /** Deal a game. With a `seed`, it is the one that Python's `new_game(seed=seed)` deals. */
  newGame(options?: { seed?: number | bigint; dice?: Dice; setup?: string }): Game;
  /** The game that `save` described. It throws if the rules, pack or options differ. */
  restore(saved: Saved): Game;
}

export interface Game {
  readonly setup: string;
  readonly seats: string[];
  /** The pack. A number in an action's or a feature's name is a place in one of its lists. */
  readonly cards: Record<string, any>;
  /** The seat that decides next, or null once the game is over. */
  readonly toMove: string | null;
  readonly isOver: boolean;
  /** 1, -1 or 0 for each seat; 0 until the end. */
  readonly returns: Record<string, number>;
  legalActions(): number[];
  /** An action's fixed name, such as "deploy_0". */
  actionName(action: number): string;
  /** One of the lists that events and dice use, such as HVT's "team". */
  names(list: string): string[];
  /** What a seat sees. By default, the seat to move. */
  observe(seat?: string): View;
  /** What a seat has seen happen so far. With no seat, every seat's secrets too. */
  events(seat?: string): GameEvent[];
  /** Play a move, with exactly these `dice` or else the game's own. If it throws, nothing changes. */
  apply(action: number | string, options?: { dice?: Dice }): void;
  /** The opponent's move for the seat to move. The game does not change. */
  ask(options?: { level?: Level }): number;
  /** The same move, with the opponent's reasons. */
  advise(options?: { level?: Level }): Advice;
  /** Plain data, fit for JSON. It holds the secrets, and the seed of the dice to come. */
  save(): Saved;
}

export type Level = "easy" | "normal" | "hard";
/** Die faces and card names, in the order in which the rules need them. */
export type Dice = (number | string)[];
export type Wanted = { sides: number } | { deck: string; cards: string[] };

/** The dice were too few, or entry number `index` was not one that can come. */
export class DiceError extends Error {
  readonly wanted: Wanted;
  readonly index: number;
}

export interface View {
  observation: Float32Array;
  /** 1 for each legal action. All 0 unless the seat is to move. */
  actionMask: Int8Array;
  /** Each feature by name, in its own units. */
  readonly values: Record<string, number>;
}

export interface GameEvent {
  type: string;
  values: Record<string, number>;
  /** For the values that stand for a card, a unit or a word. */
  names: Record<string, string>;
  text: string;
}

export interface Advice {
  action: number;
  /** The legal actions, likeliest first. */
  odds: { action: number; name: string; probability: number }[];
  /** The network's estimate for the seat to move, with a draw as half. Null if it has none. */
  winChance: number | null;
}

export interface Saved {
  format: number;
  game: string;
  rules_revision: number;
  pack_hash: string;
  setup: string;
  options: object;
  seed: string;
  dice?: Dice;
  moves: { action: string; dice?: Dice }[];
}

export interface Manifest {
  format: number;
  version: string;
  game: string;
  rules_revision: number;
  game_bytes: number;
  features: { name: string; position: number; description: string; scale: number; low: number }[];
  actions: string[];
  events: { type: string; template: string }[];
  decks: string[];
  levels: Level[];
  packs: Record<string, Record<string, any>>;
  setups: Setup[];
}

export interface Setup {
  name: string;
  options: Record<string, unknown>;
  pack_hash: string;
  seats: {
    name: string;
    side: number;
    role: string;
    opponent: { policy_hash: string; levels: Level[]; win_chance: boolean } | null;
  }[];
  names: Record<string, string[]>;
  dealt_names: Record<string, string[]>;
}
