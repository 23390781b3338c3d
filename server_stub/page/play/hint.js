// What champion would do in the user's place, and why.

/** @import {BoardMap} from "../board/map.js" */
/** @import {Turn} from "./turn.js" */
import { button, html, patch } from "../dom.js";
import { sentence } from "../format.js";
import { optionList, planLegend, taskTree } from "../panels/reasons.js";

export class HintTab {
  name = "Hint";
  element = html("div", { class: "hint", "aria-live": "polite" });
  /** @type {{advice: Advice, context: string} | null} */
  #given = null;
  #isThinking = false;

  /**
   * @param {Turn} turn
   * @param {BoardMap} map
   */
  constructor(turn, map) {
    this.turn = turn;
    this.map = map;
  }

  /** Whether the hint is for the turn as it stands. An older hint's plan may still be worth following. */
  get #isFresh() {
    return this.turn.isOpen && this.#given?.context === JSON.stringify(this.turn.context);
  }

  async ask() {
    const { turn } = this;
    if (!turn.isReady || this.#isFresh) return;
    const { context } = turn;
    this.#isThinking = true;
    await turn.whileBusy(async () => {
      try {
        const { advice } = await turn.feed.connection.ask({ type: "get_hint", ...context }, "hint");
        this.#given = { advice, context: JSON.stringify(context) };
      } finally {
        this.#isThinking = false;
      }
    });
  }

  draw() {
    const { marks } = this.map;
    const advice = this.#isThinking ? undefined : this.#given?.advice;
    const fresh = this.#isFresh ? advice : undefined;
    const plan = advice ? marks.plan(advice.reasons) : [];
    this.map.mark("plan", ...plan, ...marks.actions(fresh?.actions ?? [], "better"));
    const ask =
      !fresh && !this.#isThinking && button("Ask champion", () => this.ask(), { disabled: !this.turn.isOpen });
    const idle = this.#isThinking ? "Champion is thinking…" : "Champion, the strongest bot, sees only what you see.";
    if (!advice) return patch(this.element, html("p", { class: "quiet" }, idle), ask);
    const { weighed, route, text } = advice.reasons;
    const key = JSON.stringify(advice.actions);
    patch(
      this.element,
      ask,
      fresh && html("h2", {}, "In your place, champion"),
      fresh && html("p", { class: "advice" }, `${fresh.story}.`),
      fresh && button("Do that", () => this.turn.take(...fresh.actions), { class: "primary", "data-key": key }),
      html("h2", {}, fresh ? "Its plan" : "The last hint's plan"),
      html("p", {}, sentence(advice.plan)),
      route && planLegend(),
      fresh && html("h2", {}, "Its tasks"),
      fresh && taskTree(text),
      weighed && html("h2", {}, "Tours weighed"),
      weighed && optionList(weighed),
    );
  }
}
