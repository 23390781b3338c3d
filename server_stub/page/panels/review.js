// A player's costliest decisions. Choosing one shows it on the map beside the better plan.

/** @import {BoardMap} from "../board/map.js" */
/** @import {Playback} from "../playback.js" */
import { button, html, patch, select } from "../dom.js";
import { errorText, sentence } from "../format.js";

const ABOUT = "Champion plays on from each decision, as it was made and as it might have been, on the same cards.";
const WORKING = "Playing each choice forward…";

export class ReviewTab {
  name = "Review";
  #results = html("div", { "aria-live": "polite" });
  /** @type {Map<number, Lesson[] | number | string>} By seat: the lessons, the share done, or why there are none. */
  #reviews = new Map();

  /**
   * @param {Playback} playback
   * @param {BoardMap} map
   * @param {Reviewer} reviewer
   * @param {number} seat
   */
  constructor(playback, map, reviewer, seat) {
    this.playback = playback;
    this.map = map;
    this.reviewer = reviewer;
    const names = playback.history.setting.seats.map(({ name }, index) => [index, name]);
    this.choice = select(names, seat, { "aria-label": "Player to review", change: () => this.draw() });
    const start = button("Find costly turns", () => this.start(), { class: "primary" });
    this.element = html("div", { class: "review" }, html("div", { class: "row" }, this.choice, start), this.#results);
  }

  async start() {
    const seat = Number(this.choice.value);
    if (["number", "object"].includes(typeof this.#reviews.get(seat))) return;
    const show = (/** @type {Lesson[] | number | string} */ state) => {
      this.#reviews.set(seat, state);
      if (this.element.isConnected) this.draw();
    };
    show(0);
    show(await this.reviewer(seat, show).catch(errorText));
  }

  draw() {
    const review = this.#reviews.get(Number(this.choice.value));
    const shown = Array.isArray(review) && review.find((lesson) => lesson.step === this.playback.index);
    this.map.mark("plan", ...(shown ? this.#marks(shown) : []));
    const note = (/** @type {string} */ text) => html("p", { class: "quiet" }, text);
    const results = this.#results;
    if (review === undefined) patch(results, note(ABOUT));
    else if (typeof review === "string") patch(results, html("p", { class: "error" }, review));
    else if (typeof review === "number") patch(results, note(WORKING), html("progress", { value: review }));
    else if (review.length) patch(results, ...review.map((lesson) => this.#entry(lesson, lesson === shown)));
    else patch(results, note("No decision clearly lost time."));
  }

  /** @param {Lesson} lesson */
  #marks({ played, better }) {
    const { marks } = this.map;
    return [
      marks.plan(better.reasons),
      marks.actions(better.actions, "better"),
      marks.actions(played, "played"),
    ].flat();
  }

  /**
   * @param {Lesson} lesson
   * @param {boolean} isShown
   */
  #entry(lesson, isShown) {
    const show = () => {
      this.playback.seek(lesson.step);
      const { players, turn } = this.playback.moment.position;
      this.map.reveal(players[turn.seat].at);
    };
    const loss = html("em", {}, `${lesson.turns_lost.toFixed(1)} turns lost`);
    return html(
      "button",
      { type: "button", class: "lesson", "data-key": lesson.step, "aria-pressed": isShown, click: show },
      html("span", { class: "line" }, html("b", {}, `Turn ${lesson.turn}`), loss),
      html("span", {}, html("b", { class: "played" }, "Played "), sentence(lesson.story)),
      html("span", {}, html("b", { class: "better" }, "Better "), sentence(lesson.better.story)),
      html("span", {}, html("b", { class: "planned" }, "Plan "), sentence(lesson.better.plan)),
    );
  }
}
