// A player's demand cards. Pointing at a demand highlights it on the map, and a click pins the highlight.

/** @import {BoardMap} from "../board/map.js" */
import { html, patch } from "../dom.js";

export class HandPanel {
  element = html("section", { class: "hand", "aria-label": "Demand cards" });
  /** @type {Map<string, Demand>} */
  #demands = new Map();
  /** @type {Set<string>} */
  #pinned = new Set();
  /** @type {string | null} */
  #pointed = null;

  /** @param {BoardMap} map */
  constructor(map) {
    this.map = map;
  }

  /**
   * @param {string} title
   * @param {Player} player
   */
  draw(title, player) {
    this.#demands = new Map(player.hand.flat().map((demand) => [JSON.stringify(demand), demand]));
    const cards = player.hand.map((card) =>
      html("ul", { class: "card" }, ...card.map((demand) => html("li", {}, this.#row(demand, player)))),
    );
    const none = !cards.length && html("p", { class: "quiet" }, player.resigned ? "None." : "This hand is closed.");
    patch(this.element, html("h2", {}, title), ...cards, none);
    this.#highlight();
  }

  /**
   * @param {Demand} demand
   * @param {Player} player
   */
  #row(demand, player) {
    const key = JSON.stringify(demand);
    const sources = this.map.layout.sourcesOf(demand.good).map((city) => city.name);
    const isAboard = player.loads.includes(demand.good);
    return html(
      "button",
      {
        type: "button",
        class: isAboard ? "demand aboard" : "demand",
        "data-key": key,
        "aria-pressed": this.#pinned.has(key),
        title: `${demand.good} to ${demand.city}, from ${sources.join(", ")}${isAboard ? ". It is aboard." : ""}`,
        pointerenter: () => this.#point(key),
        pointerleave: () => this.#point(null),
        focus: (event) => event.target.matches(":focus-visible") && this.#point(key),
        blur: () => this.#point(null),
        click: (event) => {
          if (!this.#pinned.delete(key)) this.#pinned.add(key);
          event.currentTarget.setAttribute("aria-pressed", this.#pinned.has(key));
          this.#highlight();
        },
      },
      html("span", { class: "good" }, demand.good),
      html("span", { class: "city" }, demand.city),
      html("b", {}, `${demand.payout}`),
    );
  }

  /** @param {string | null} key */
  #point(key) {
    this.#pointed = key;
    this.#highlight();
  }

  #highlight() {
    const lit = [...this.#demands].filter(([key]) => key === this.#pointed || this.#pinned.has(key));
    const marks = lit.map(([, demand]) => this.map.marks.demand(demand));
    this.map.mark("demand", ...marks.flatMap(({ highlights }) => highlights));
    this.map.mark("captions", ...marks.flatMap(({ captions }) => captions));
  }
}
