// One game on the server, from waiting for its players to its replay.

/** @import {Film} from "./film.js" */
/** @import {Connection} from "./net/connection.js" */
import { addressWith } from "./address.js";
import { button, fill, html, showDialog, showNotice } from "./dom.js";
import { lobbyLink, showMessage } from "./lobby/sheet.js";
import { WaitingRoom } from "./lobby/waiting.js";
import { isRejection } from "./net/connection.js";
import { Feed } from "./net/feed.js";
import { listGames, ownToken } from "./net/seats.js";
import { recall, remember } from "./net/storage.js";
import { showResign } from "./play/choices.js";
import { Clock } from "./play/clock.js";
import { Controls } from "./play/controls.js";
import { Turn } from "./play/turn.js";
import { GameScreen } from "./screen.js";
import { download, linkField } from "./sharing.js";
import { complaint } from "./words.js";

export class Visit {
  /** @type {number | null} */
  #seat = null;
  #token = ownToken();
  /** @type {GameScreen | null} */
  #screen = null;
  /** @type {Turn | null} */
  #turn = null;
  #hasEnded = false;
  #allowsHints = false;
  #clock = new Clock();
  /** @type {(done: number) => void} */
  #onProgress = () => {};

  /**
   * @param {Connection} connection
   * @param {string} game
   */
  constructor(connection, game) {
    this.connection = connection;
    this.game = game;
    this.feed = new Feed(connection, game, (film, ended) => this.#show(film, ended));
    this.waiting = new WaitingRoom(connection, game);
    connection.onMessage = (reply) => this.#hear(reply);
    connection.onClose = () => this.#turn?.suspend();
  }

  /** Takes the user's seat again, or else watches. A link alone never takes a new seat. */
  async enter() {
    const { connection, game } = this;
    if (this.#hasEnded) return;
    try {
      const token = (await listGames(connection)).seats.get(game);
      this.#token = token ?? this.#token;
      this.waiting.isSeated = false;
      if (token) await connection.ask({ type: "join", name: "player", token, game }, "seated", "over");
      else await connection.ask({ type: "watch", game }, "waiting", "state", "over");
    } catch (error) {
      if (isRejection(error, "lost")) return;
      if (this.#screen) showNotice(complaint(error));
      else showMessage("This game cannot be shown", complaint(error));
    }
  }

  /** @param {Reply} reply */
  #hear(reply) {
    if (reply.type === "seated") this.waiting.isSeated = true;
    else if (reply.type === "waiting") this.waiting.show(reply.listing);
    else if (reply.type === "progress") this.#onProgress(reply.done);
    else if (reply.type === "error") showNotice(complaint(reply.reason));
    else if (reply.type === "paused") this.#clock.set(null);
    else if (reply.type === "state") {
      this.#seat = reply.seat;
      this.#allowsHints = reply.hints;
      this.#clock.set(reply.seconds_left);
      this.feed.reload();
    } else if (reply.type === "update") {
      this.#clock.set(reply.seconds_left);
      const name = this.#screen?.film.setting.seats[reply.actor].name;
      const close = button("Close", () => showNotice());
      if (reply.forfeit) showNotice(`${name} forfeits: ${reply.forfeit}.`, close);
      this.feed.refresh();
    } else if (reply.type === "over") this.feed.reload();
  }

  /**
   * @param {Film} film
   * @param {boolean} ended
   */
  #show(film, ended) {
    const isNew = !this.#screen;
    const screen = this.#screen ?? this.#open(film, ended);
    const { playback } = screen;
    playback.index = Math.min(playback.index, film.last);
    this.#turn?.resume();
    if (ended && !this.#hasEnded) this.#end(screen);
    if (!isNew) playback.wake();
    else if (screen.isPlaying || !screen.transport.followLink()) playback.skipToEnd();
  }

  /**
   * @param {Film} film
   * @param {boolean} ended
   */
  #open(film, ended) {
    const screen = new GameScreen(film, this.#seat, async (seat, progress) => {
      this.#onProgress = progress;
      return (await this.connection.ask({ type: "get_review", game: this.game, seat }, "review")).lessons;
    });
    this.#screen = screen;
    screen.clock.append(this.#clock.element);
    screen.playback.live = !ended;
    if (this.#seat === null || ended) {
      screen.arrange(screen.transport.element, [screen.story, screen.charts]);
      fill(screen.tools, lobbyLink(), screen.linkButton());
    } else {
      const turn = new Turn(this.feed, screen.playback, this.#seat);
      const controls = new Controls(screen, turn, this.#allowsHints);
      this.#turn = turn;
      remember("name", recall("name", film.setting.seats[this.#seat].name));
      screen.arrange(controls.element, [screen.story, ...(controls.hint ? [controls.hint] : []), screen.charts]);
      const resign = () => (turn.isOpen ? showResign(turn) : turn.complain("You can resign in your own turn."));
      const links = button("Links", () => this.#showLinks());
      fill(screen.tools, lobbyLink(), links, button("Resign", resign));
    }
    return screen;
  }

  /** @param {GameScreen} screen */
  #end(screen) {
    this.#hasEnded = true;
    this.#clock.set(null);
    screen.arrangeForReplay();
    const save = async () => {
      const { text } = await this.connection.ask({ type: "get_log", game: this.game }, "game_log");
      download(`${this.game}.jsonl`, text);
    };
    const saveButton = button("Save log", () => save().catch((error) => showNotice(complaint(error))));
    fill(screen.tools, lobbyLink(), screen.linkButton(), saveButton);
  }

  #showLinks() {
    const key = this.connection.key || null;
    showDialog(
      "Links to this game",
      html("p", {}, "For anyone who wants to watch:"),
      linkField("Link for watchers", addressWith({ key })),
      html("p", {}, "For yourself in another browser. Whoever has it can play all your seats."),
      linkField("Link to your seat", addressWith({ key, token: this.#token })),
    );
  }
}
