// What the server sends. views.py, review.py and hall.py make these.

export interface Picture {
  svg?: string;
  image?: string;
  text: string;
}

export interface Entry {
  text: string;
  dice: number[];
  kind: "event" | "own" | "secret";
}

export interface Move {
  action: number;
  name: string;
  note: string;
  place: string | null;
}

export interface Wanted {
  prompt: string;
  deck: string | null;
  choices: (number | string)[];
  purpose: string;
  given: (number | string)[];
}

export interface Hint {
  adviser: string;
  action: number;
  is_exact: boolean;
  chances: [action: number, chance: number][];
}

export interface View {
  game: string;
  seat: string;
  agents: Record<string, string>;
  turn: string;
  picture: Picture | null;
  log: Entry[];
  question: string;
  moves: Move[];
  waiting: boolean;
  can_undo: boolean;
  instructions: string[];
  wanted?: Wanted;
  ending?: { result: number; seed: string };
  stale?: boolean;
  notice?: string;
}

export interface Step {
  move: number;
  label: string;
  own: boolean;
  log: Entry[];
}

export interface Outline {
  heading: string;
  seats: string[];
  seat: string;
  adviser: string;
  steps: Step[];
  ending: string;
  result: number | null;
}

export interface Verdict {
  chance: number;
  cost: number;
  advised: string | null;
}

export interface GameOption {
  name: string;
  default: unknown;
  choices: unknown[];
  description: string | null;
}

export interface Catalogue {
  games: { name: string; summary: string; options: GameOption[] }[];
  saved: { name: string; game: string; over: boolean }[];
}
