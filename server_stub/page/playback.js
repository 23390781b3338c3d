// Which moment of a game is shown, and the timer that advances it.

/** @import {GameHistory} from "./history.js" */

const STEP_MS = 65;

export class Playback {
  index = 0;
  playing = false;
  speed = 1;
  /** While a game runs, playback waits at the last moment for more frames. */
  live = false;
  /** @type {((from: number, milliseconds: number) => void)[]} Given the previous index and the animation's time. */
  #listeners = [];
  /** @type {number | undefined} */
  #timer;

  /** @param {GameHistory} history */
  constructor(history) {
    this.history = history;
  }

  get moment() {
    return this.history.moments[this.index];
  }

  get atEnd() {
    return this.index === this.history.last;
  }

  /** @param {(from: number, milliseconds: number) => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** @param {number} index */
  seek(index) {
    this.playing = false;
    this.show(index, index === this.index + 1);
  }

  play() {
    if (this.atEnd && !this.live) this.index = 0;
    this.playing = true;
    this.show(this.index);
  }

  skipToEnd() {
    this.playing = this.live;
    this.show(this.history.last);
  }

  /** Call this when the history has changed. */
  refresh() {
    if (this.#timer === undefined || this.index > this.history.last) this.show(this.index);
  }

  /**
   * Goes to a moment, and plays on from there if it was playing.
   * @param {number} index
   * @param {boolean} animate
   */
  show(index, animate = false) {
    const from = this.index;
    this.index = Math.max(0, Math.min(index, this.history.last));
    const passed = animate ? this.history.moments.slice(from + 1, this.index + 1) : [];
    const milliseconds = passed.reduce((sum, { frame }) => sum + duration(frame), 0) / this.speed;
    if (this.atEnd && !this.live) this.playing = false;
    clearTimeout(this.#timer);
    const hasWork = this.playing && (milliseconds > 0 || !this.atEnd);
    this.#timer = hasWork ? setTimeout(() => this.#advance(), milliseconds) : undefined;
    for (const listener of this.#listeners) listener(from, milliseconds);
  }

  #advance() {
    this.#timer = undefined;
    if (!this.atEnd) this.show(this.index + 1, true);
  }
}

/** @param {Frame} frame */
function duration(frame) {
  if (frame.events.some((event) => event.type === "event_drawn")) return 1500;
  if (frame.path) return 120 + STEP_MS * frame.path.length;
  return frame.story ? 350 : 60;
}
