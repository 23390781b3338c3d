// Shows one of several panels, chosen by click or by the arrow keys.

import { button, html, patch } from "../dom.js";

export class Tabs {
  // A click leaves the focus where it was, so that the arrows go on stepping through the game.
  #bar = html("div", {
    role: "tablist",
    keydown: (event) => this.#onKey(event),
    mousedown: (event) => event.preventDefault(),
  });
  #panel = html("div", { role: "tabpanel", tabindex: 0 });
  element = html("aside", { class: "notes" }, this.#bar, this.#panel);
  /** @type {Tab[]} */
  #tabs = [];
  /** @type {Tab | undefined} */
  #shown;
  onSwitch = () => {};

  /**
   * Shows the first tab, unless the current one is among them.
   * @param {Tab[]} tabs
   */
  setTabs(tabs) {
    this.#tabs = tabs;
    this.show(this.#shown && tabs.includes(this.#shown) ? this.#shown : tabs[0]);
  }

  /** @param {Tab} shown */
  show(shown) {
    if (shown !== this.#shown) {
      this.onSwitch();
      this.#shown = shown;
      this.#panel.replaceChildren(shown.element);
      this.#panel.setAttribute("aria-label", shown.name);
      this.#panel.scrollTop = 0;
    }
    const buttons = this.#tabs.map((tab) =>
      button(tab.name, () => this.show(tab), {
        role: "tab",
        "aria-selected": tab === shown,
        tabindex: tab === shown ? 0 : -1,
      }),
    );
    patch(this.#bar, ...buttons);
    this.draw();
  }

  draw() {
    this.#shown?.draw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || !this.#shown) return;
    event.preventDefault();
    const index = (this.#tabs.indexOf(this.#shown) + step + this.#tabs.length) % this.#tabs.length;
    this.show(this.#tabs[index]);
    this.#bar.querySelectorAll("button")[index].focus();
  }
}
