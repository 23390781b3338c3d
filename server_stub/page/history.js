// A game's frames, each with the whole position after it. Moment 0 is the deal, and moment N follows action N.

/** @typedef {{frame: Frame, position: Position, turnStart: number}} Moment */

export class GameHistory {
  /** @type {Moment[]} */
  moments = [];
  /** How many moments the server has logged. Any after them are the player's own, and may be taken back. */
  logged = 0;
  /** Increases with each change. */
  version = 0;

  /** @param {Setting} setting */
  constructor(setting) {
    this.setting = setting;
  }

  get last() {
    return this.moments.length - 1;
  }

  /**
   * @param {number} start The number of the first frame.
   * @param {Frame[]} frames
   */
  record(start, frames) {
    this.#splice(start, frames);
    this.logged = this.moments.length;
  }

  /** @param {Frame[]} frames */
  rehearse(frames) {
    this.#splice(this.logged, frames);
  }

  /** @param {number} index */
  nextTurn(index) {
    const found = this.moments.findIndex((moment) => moment.turnStart > index);
    return found < 0 ? this.last : found;
  }

  /** @param {number} index */
  previousTurn(index) {
    return this.moments[Math.max(index - 1, 0)].turnStart;
  }

  /**
   * The start of a seat's turn in a round, or of the round with no seat. Falls back to the nearest moment.
   * @param {number} round
   * @param {number | null} seat
   */
  startOf(round, seat) {
    const own = this.moments.findIndex(({ position }) => position.round === round && position.turn.seat === seat);
    const first = this.moments.findIndex(({ position }) => position.round >= round);
    return [own, first].find((index) => index >= 0) ?? this.last;
  }

  /**
   * @param {number} start
   * @param {Frame[]} frames
   */
  #splice(start, frames) {
    this.moments.length = start;
    for (const frame of frames) {
      const before = this.moments.at(-1);
      const players = this.setting.seats.map((_, seat) => {
        const player = before?.position.players[seat];
        return frame.players[seat] ? { ...player, ...frame.players[seat] } : player;
      });
      const position = /** @type {Position} */ ({ ...before?.position, ...frame.position, players });
      const isNewTurn = !before || frame.events.some((event) => event.type === "turn_began");
      this.moments.push({ frame, position, turnStart: isNewTurn ? this.moments.length : before.turnStart });
    }
    this.version += 1;
  }
}
