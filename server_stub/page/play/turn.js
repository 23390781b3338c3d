// The user's turn. Actions are rehearsed on the server, and played only once one of them draws a card or ends the
// turn. Until then they can be taken back, and the browser keeps them through a reload or a restart of the server.

import { errorText, refusalText } from "../format.js";
/** @import {FrameFeed} from "../net/feed.js" */
/** @import {Playback} from "../playback.js" */
import { hasCode } from "../net/connection.js";
import { loadLocal, saveLocal } from "../net/storage.js";

/**
 * Each of `moves` is one click's actions, and the first follows `step`. `sending` is set while they are played.
 * @typedef {{step: number, moves: Action[][], sending?: boolean}} Draft
 */

export class Turn {
  /** @type {Replies["rehearsal"] | null} What may be done next. Null in a rival's turn. */
  options = null;
  /** Why the last request failed. */
  error = "";
  onChange = () => {};
  /** @type {Action[][]} */
  #moves = [];
  #jobs = 0;

  /**
   * @param {FrameFeed} feed
   * @param {Playback} playback
   * @param {number} seat
   */
  constructor(feed, playback, seat) {
    this.feed = feed;
    this.playback = playback;
    this.history = playback.history;
    this.seat = seat;
  }

  /** The position on the screen. */
  get position() {
    return this.playback.moment.position;
  }

  get player() {
    return this.position.players[this.seat];
  }

  /** Whether the moment on the screen is the user's to play. */
  get isOpen() {
    return this.options !== null && this.playback.atEnd;
  }

  get isReady() {
    return this.isOpen && !this.#jobs;
  }

  get canUndo() {
    return this.#moves.length > 0;
  }

  /** The fields that tell the server which position a query is about. */
  get context() {
    return { step: this.history.logged - 1, after: this.#moves.flat() };
  }

  /** Call this when new frames have come from the server. */
  async resume() {
    const { turn, ending } = this.history.moments[this.history.last].position;
    const moves = this.#savedMoves();
    [this.options, this.#moves] = [null, []];
    if (ending || turn.seat !== this.seat) this.#save([]);
    else await this.whileBusy(async () => (await this.#attempt(moves, false)) || this.#attempt([], false));
  }

  /** Disables the turn until the server is back. */
  suspend() {
    this.options = null;
    this.onChange();
  }

  /** @param {...Action} actions */
  async take(...actions) {
    if (this.isReady) await this.whileBusy(() => this.#attempt([...this.#moves, actions], true));
  }

  async undo() {
    if (this.isReady && this.canUndo) await this.whileBusy(() => this.#attempt(this.#moves.slice(0, -1), false));
  }

  /**
   * Blocks other actions while `job` runs, and shows its error.
   * @param {() => Promise<unknown>} job
   */
  async whileBusy(job) {
    this.#jobs += 1;
    this.showError("");
    try {
      await job();
    } catch (error) {
      // The game has moved on, or the server is away: new frames will show how things stand.
      if (!hasCode(error, "lost", "stale_step", "out_of_turn", "not_playing")) this.error = errorText(error);
      if (hasCode(error, "busy") && !this.options) this.feed.reload();
    } finally {
      this.#jobs -= 1;
      this.onChange();
    }
  }

  /** @param {string} error */
  showError(error) {
    this.error = error;
    this.onChange();
  }

  /**
   * Rehearses `moves`, and plays them if one is binding. Returns false if the rules refuse.
   * @param {Action[][]} moves
   * @param {boolean} animate
   */
  async #attempt(moves, animate) {
    const { step } = this.context;
    const rehearsal = await this.feed.connection.ask({ type: "rehearse", step, actions: moves.flat() }, "rehearsal");
    if (rehearsal.refused) {
      this.error = refusalText(rehearsal.refused);
      return false;
    }
    if (rehearsal.binding)
      await this.feed.whilePaused(() => this.#play(step, moves.flat().slice(0, rehearsal.frames.length + 1)));
    else {
      const wasAtEnd = this.playback.atEnd;
      this.#save(moves);
      [this.options, this.#moves] = [rehearsal, moves];
      this.history.rehearse(rehearsal.frames);
      if (wasAtEnd || moves.length) this.playback.show(this.history.last, animate);
    }
    return true;
  }

  /**
   * @param {number} step
   * @param {Action[]} actions
   */
  async #play(step, actions) {
    this.options = null;
    for (const [count, action] of actions.entries()) {
      saveLocal(this.#name, { step: step + count, moves: [actions.slice(count)], sending: true });
      await this.feed.connection.ask({ type: "act", step: step + count, action }, "update");
    }
    this.#save([]);
  }

  /** @returns {Action[][]} */
  #savedMoves() {
    const draft = loadLocal(this.#name, /** @type {Draft | null} */ (null));
    const taken = draft && this.context.step - draft.step;
    if (draft && taken === 0) return draft.moves;
    const unsent = draft?.sending && taken === 1 ? draft.moves.flat().slice(1) : [];
    return unsent.length ? [unsent] : [];
  }

  /** @param {Action[][]} moves */
  #save(moves) {
    saveLocal(this.#name, moves.length ? { step: this.context.step, moves } : null);
  }

  get #name() {
    return `turn.${this.feed.game}.${this.seat}`;
  }
}
