// Handles clicks on the map in the user's turn, to run or to build. The server finds the routes and the prices.

/** @import {BoardMap} from "../board/map.js" */
/** @import {Turn} from "./turn.js" */
import { isSame } from "../board/layout.js";
import { plural, refusalText } from "../format.js";

/** @typedef {"run" | "build"} Mode */

export class MapInput {
  /** @type {Mode} */
  mode = "build";
  /** @type {Milepost | null} The first of the two mileposts of a build. */
  start = null;
  /** @type {Offer[]} The quotes that the user may confirm. */
  offers = [];
  /** @type {Milepost | null} Where the train was last sent, until it gets there. */
  destination = null;
  /** @type {{to: Milepost, start: Milepost | null} | null} A line that one turn's money did not finish. */
  unfinished = null;
  /** @type {MapInput["unfinished"]} The request that the offers answer. */
  #asked = null;
  /** @type {Offer | undefined} */
  #preview;
  /** @type {Milepost | null} */
  #hovered = null;
  #isPreviewing = false;
  /** @type {Turn["options"]} */
  #seenOptions = null;
  /** @type {Mode | null} */
  #defaultMode = null;

  /**
   * @param {Turn} turn
   * @param {BoardMap} map
   */
  constructor(turn, map) {
    this.turn = turn;
    this.map = map;
  }

  /** Draws the marks, after clearing the selection if the turn has changed. */
  draw() {
    const { turn, map } = this;
    const options = turn.isOpen ? turn.options : null;
    if (options !== this.#seenOptions) {
      this.#seenOptions = options;
      this.#follow(options);
    }
    map.picker = options ? this : null;
    map.mark("reach", options && this.mode === "run" && map.marks.dots(options.reach));
    const shown = this.offers.length ? this.offers : [this.#preview];
    const start = this.start && map.marks.ring(this.start, "pin");
    map.mark("offer", ...shown.flatMap((offer) => (offer ? this.#marks(offer) : [])), start);
  }

  /** @param {Mode} mode */
  choose(mode) {
    this.mode = mode;
    this.cancel();
  }

  cancel() {
    this.#clear();
    this.turn.showError("");
  }

  home() {
    const { cities } = this.map.layout.setting;
    return this.start ?? this.turn.player.at ?? (cities.find((city) => city.size === "major") ?? cities[0]).at;
  }

  /**
   * @param {Milepost | null} at
   * @param {Milepost | null} city
   */
  hover(at, city) {
    this.#hovered = at && this.#target(at, city);
    this.#keepPreviewing();
  }

  /**
   * @param {Milepost} at
   * @param {Milepost | null} city
   */
  async pick(at, city) {
    const to = this.#target(at, city);
    if (this.mode === "build" && (!this.start || this.offers.length)) {
      this.#clear();
      this.start = to;
      this.turn.showError("");
    } else await this.offerRoute(to, isSame(to, this.start) ? null : this.start);
  }

  /**
   * @param {Milepost} to
   * @param {Milepost | null} start Null means the player's network.
   */
  async offerRoute(to, start) {
    const { turn, mode } = this;
    if (!turn.isReady) return;
    await turn.whileBusy(async () => {
      const offers = await this.#quote(to, start);
      this.#clear();
      if (mode === "run") this.destination = to;
      this.#asked = { to, start };
      // Track that cannot be laid now is still worth seeing, with its price.
      this.offers = offers.filter((offer) => offer.actions.length || (mode === "build" && offer.unbuilt));
      if (this.offers.length) return;
      const refused = offers[0]?.stopped_by;
      const needless = mode === "run" ? isSame(to, this.turn.player.at) : offers.length > 0;
      const nothing = mode === "run" ? "The train is there." : "That needs no new track.";
      turn.error = refused ? refusalText(refused) : needless ? nothing : "There is no way there.";
    });
    const [only, other] = this.offers;
    if (mode === "run" && only && !other && !only.price && !only.unbuilt) await turn.take(...only.actions);
  }

  /** @param {Offer} offer */
  accept(offer) {
    if (this.mode === "build") this.unfinished = offer.unbuilt ? this.#asked : null;
    return this.turn.take(...offer.actions);
  }

  /** @param {Turn["options"]} options */
  #follow(options) {
    this.#clear();
    const { layout } = this.map;
    const { at } = this.turn.player;
    const hasArrived = isSame(at, this.destination) || (layout.cityAt(at) ?? 0) === layout.cityAt(this.destination);
    if (hasArrived) this.destination = null;
    const { round, turn } = this.turn.position;
    const canRun = round > layout.setting.opening_rounds && !turn.building && turn.steps_left > 0;
    const usual = options && (canRun ? "run" : "build");
    if (usual && (usual !== this.#defaultMode || !turn.acted)) this.mode = usual;
    this.#defaultMode = usual;
  }

  #clear() {
    [this.start, this.offers, this.#preview, this.#hovered] = [null, [], undefined, null];
  }

  /**
   * A train is nearly always sent to a city, so a click near one counts, unless it is on a milepost in reach.
   * @param {Milepost} at
   * @param {Milepost | null} city
   */
  #target(at, city) {
    const isMeant = this.map.layout.cityAt(at) || this.turn.options?.reach.some((each) => isSame(each, at));
    return this.mode === "run" && !isMeant ? (city ?? at) : at;
  }

  /** Asks for one quote at a time, until the preview matches the pointer. */
  async #keepPreviewing() {
    if (this.#isPreviewing) return;
    this.#isPreviewing = true;
    for (let shown; shown !== this.#hovered; ) {
      shown = this.#hovered;
      const isWanted = this.mode === "build" ? this.start : this.turn.player.at && this.map.layout.cityAt(shown);
      const asks = shown && isWanted && this.turn.isReady && !this.offers.length;
      const offers = asks && shown ? await this.#quote(shown, this.start).catch(() => []) : [];
      this.#preview = this.#hovered ? offers[0] : undefined;
      this.draw();
    }
    this.#isPreviewing = false;
  }

  /**
   * @param {Milepost} to
   * @param {Milepost | null} start
   */
  async #quote(to, start) {
    const request = { type: "get_quote", job: this.mode, to, start, ...this.turn.context };
    return (await this.turn.feed.connection.ask(request, "quote")).offers;
  }

  /** @param {Offer} offer */
  #marks({ path, actions, price, unbuilt }) {
    const { marks } = this.map;
    const caption = this.mode === "build" ? `${price + unbuilt}` : plural(path.length - 1, "step");
    const routes = [marks.route(path, "later"), ...marks.actions(actions, `offered seat-${this.turn.seat}`)];
    return path.length > 1 ? [...routes, marks.tag(path[path.length - 1], "price", caption)] : [];
  }
}
