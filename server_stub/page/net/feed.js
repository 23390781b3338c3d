// Fetches a game's frames from the server, to keep its history up to date.

/** @import {Connection} from "./connection.js" */
import { showNotice } from "../dom.js";
import { errorText } from "../format.js";
import { GameHistory } from "../history.js";
import { hasCode } from "./connection.js";

const BUSY_MS = 2000;

export class FrameFeed {
  /** @type {GameHistory | null} */
  #history = null;
  #fromStart = true;
  #isWanted = false;
  #pauses = 0;

  /**
   * @param {Connection} connection
   * @param {string} game
   * @param {(history: GameHistory, ended: boolean) => void} onFrames
   */
  constructor(connection, game, onFrames) {
    this.connection = connection;
    this.game = game;
    this.onFrames = onFrames;
  }

  /** Fetches every frame again. After a reconnection, a server that lost power may have lost actions too. */
  reload() {
    this.#fromStart = true;
    this.refresh();
  }

  async refresh() {
    this.#isWanted = true;
    if (this.#pauses) return;
    await this.whilePaused(async () => {
      this.#isWanted = false;
      try {
        await this.#fetch();
      } catch (error) {
        if (hasCode(error, "busy")) setTimeout(() => this.reload(), BUSY_MS);
        else if (!hasCode(error, "lost")) showNotice(errorText(error));
      }
    });
  }

  /**
   * Fetches nothing until `work` is done.
   * @param {() => Promise<void>} work
   */
  async whilePaused(work) {
    this.#pauses += 1;
    try {
      await work();
    } finally {
      this.#pauses -= 1;
      if (this.#isWanted) this.refresh();
    }
  }

  async #fetch() {
    const start = this.#fromStart ? 0 : (this.#history?.logged ?? 0);
    this.#fromStart = false;
    let answer = await this.#ask(start);
    const { setting, frames, ended } = answer;
    while (answer.more && answer.ended === ended) {
      answer = await this.#ask(start + frames.length);
      frames.push(...answer.frames);
    }
    // At the end the earlier frames change too: they gain the closed hands and the bots' reasons.
    if (answer.ended && (start > 0 || !ended)) return this.reload();
    this.#history ??= setting && new GameHistory(setting);
    if (!this.#history || !frames.length) return;
    this.#history.record(start, frames);
    this.onFrames(this.#history, ended);
  }

  /** @param {number} start */
  #ask(start) {
    return this.connection.ask({ type: "get_frames", game: this.game, start }, "frames");
  }
}
