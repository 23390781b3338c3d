// The parts of the protocol that the page reads. docs/protocol.schema.json has all of it.

type Milepost = [number, number];
type Point = [number, number];
type Child = Node | string | false | null | undefined;

type Demand = { good: string; city: string; payout: number };
type City = { name: string; at: Milepost; size: "small" | "medium" | "major"; goods?: string[] };
type Seat = { name: string; bot: string };
type Cause = "resignation" | "clock" | "error" | "limit";
type Train = { name: string; loads: number; speed: number; upgrades: string[]; crossgrades: string[] };
type Refused = { rule: string; code: string; reason: string };

type Action =
  | { type: "move" | "build"; path: Milepost[] }
  | { type: "build_ferry"; start: Milepost; end: Milepost }
  | { type: "place"; at: Milepost }
  | { type: "cross"; to: Milepost }
  | { type: "pick_up" | "drop" | "lose_load"; good: string }
  | { type: "deliver"; card: number; demand: number }
  | { type: "upgrade"; train: string }
  | { type: "discard" | "backtrack" | "end_turn" | "resign" };

type GameEvent =
  | { type: "built"; seat: number; path: Milepost[] }
  | { type: "ferry_built"; seat: number; ends: [Milepost, Milepost] }
  | { type: "washed_out"; edges: [Milepost, Milepost][] }
  | { type: "crossed"; seat: number; to: Milepost }
  | { type: "drew"; seat: number }
  | { type: "delivered"; seat: number; demand: Demand }
  | { type: "event_drawn"; seat: number; card: number }
  | { type: "turn_began" };

type Player = {
  cash: number;
  train: string;
  hand: Demand[][];
  at: Milepost | null;
  came_from: Milepost | null;
  loads: string[];
  debt: number;
  turns_to_lose: number;
  goal_met: boolean;
  resigned: boolean;
  cause?: Cause;
  sections: number;
  majors: number;
};

type Position = {
  round: number;
  turn: { seat: number; steps_left: number; lost: boolean; acted: boolean; building: boolean; half_rate: boolean };
  players: Player[];
  cash_to_win: number;
  active_events: { card: number; seat: number }[];
  ending: string | null;
  winner: number | null;
};

type Reasons = { text: string; weighed?: [number, string][]; route?: Milepost[]; track?: Milepost[][] };

type Frame = {
  seat: number | null;
  story: string;
  events: GameEvent[];
  position: Partial<Position>;
  players: Record<number, Partial<Player>>;
  path?: Milepost[];
  reasons?: Reasons;
};

type Picture = {
  width: number;
  height: number;
  margin: number;
  step: number;
  ground: string;
  towns: string;
  letterings: { least_zoom: number; markup: string }[];
  legend: Record<string, string>;
  areas: string[];
};

type Setting = {
  board: string;
  seats: Seat[];
  terrain: string[];
  cities: City[];
  city_mileposts: Milepost[][];
  events: { kind: string; name: string; effect: string }[];
  trains: Train[];
  majors_to_win: number;
  opening_rounds: number;
  picture: Picture;
};

type Offer = {
  path: Milepost[];
  actions: Action[];
  price: number;
  loan: number;
  unbuilt: number;
  stopped_by: Refused | null;
};

type Advice = { plan: string; actions: Action[]; story: string; reasons: Reasons };
type Lesson = { step: number; turn: number; turns_lost: number; played: Action[]; story: string; better: Advice };
type Listing = {
  game: string;
  board: string;
  players: number;
  seats: Seat[];
  round: number;
  rules: Record<string, unknown>;
  hints: boolean;
};
type Standing = Seat & { cause: Cause | null; hints: number };
type Ended = {
  game: string;
  board: string;
  result: { winner: string | null; turns: number; ending: string | null; players: Standing[] };
};

type Replies = {
  welcome: { boards: string[]; bots: string[]; limits: { messages_a_second: number; message_burst: number } };
  games: { games: Listing[]; yours: string[] };
  finished: { games: Ended[] };
  seated: object;
  left: object;
  waiting: { listing: Listing };
  state: { game: string; seat: number | null; seconds_left: number | null; hints: boolean };
  update: { actor: number; seconds_left: number | null; forfeit: string | null };
  paused: { reason: string };
  resumed: object;
  over: object;
  game_log: { text: string };
  frames: { setting: Setting | null; frames: Frame[]; more: boolean; ended: boolean };
  rehearsal: {
    frames: Frame[];
    refused: Refused | null;
    binding: boolean;
    choices: { action: Action; price: number }[];
    reach: Milepost[];
    budget: number;
  };
  quote: { offers: Offer[] };
  hint: { advice: Advice };
  progress: { done: number };
  review: { lessons: Lesson[] };
  error: { code: string; reason: string };
};
type Reply = { [Type in keyof Replies]: { type: Type } & Replies[Type] }[keyof Replies];

/** Finds a player's lessons, and reports the share done as it goes. */
type Reviewer = (seat: number, progress: (done: number) => void) => Promise<Lesson[]>;

/** A tab beside the map. `draw` is called while it shows, and may mark the map's `plan` layer. */
type Tab = { name: string; element: HTMLElement; draw(): void };

interface Window {
  trustedTypes?: {
    createPolicy(name: string, rules: { createHTML(text: string): string }): { createHTML(text: string): string };
  };
}
