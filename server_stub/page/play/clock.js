// The time left in a turn, once it is short enough to matter.

import { html } from "../dom.js";

const SHOWN_SECONDS = 3600;

export class Clock {
  element = html("span");
  #deadline = Number.POSITIVE_INFINITY;

  constructor() {
    setInterval(() => this.#draw(), 1000);
  }

  /** @param {number | null} seconds */
  set(seconds) {
    this.#deadline = Date.now() + 1000 * (seconds ?? Number.POSITIVE_INFINITY);
    this.#draw();
  }

  #draw() {
    const seconds = Math.max(0, Math.round((this.#deadline - Date.now()) / 1000));
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
    this.element.textContent = seconds < SHOWN_SECONDS ? time : "";
  }
}
