// Follows one game on the server, from the waiting room to the replay.

/** @import {GameHistory} from "./history.js" */
/** @import {Connection} from "./net/connection.js" */
import { button, html, patch, showDialog, showNotice } from "./dom.js";
import { errorText } from "./format.js";
import { download, linkField, urlWith } from "./links.js";
import { WaitingRoom } from "./lobby/waiting.js";
import { lobbyLink, showPage } from "./lobby/widgets.js";
import { hasCode } from "./net/connection.js";
import { FrameFeed } from "./net/feed.js";
import { loadLocal, saveLocal } from "./net/storage.js";
import { listGames, ownToken } from "./net/tokens.js";
import { showResign } from "./play/buttons.js";
import { Controls } from "./play/controls.js";
import { Turn } from "./play/turn.js";
import { GameScreen } from "./screen.js";

const CLOCK_SHOWN_SECONDS = 3600;

export class GameSession {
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
    this.feed = new FrameFeed(connection, game, (history, ended) => this.#show(history, ended));
    this.waiting = new WaitingRoom(connection, game);
    connection.onMessage = (reply) => this.#receive(reply);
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
      if (hasCode(error, "lost")) return;
      if (this.#screen) return showNotice(errorText(error));
      const title = html("h1", {}, "This game cannot be shown");
      showPage(html("section", {}, title, html("p", {}, errorText(error)), lobbyLink()));
    }
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (reply.type === "seated") this.waiting.isSeated = true;
    else if (reply.type === "waiting") this.waiting.show(reply.listing);
    else if (reply.type === "progress") this.#onProgress(reply.done);
    else if (reply.type === "error") showNotice(errorText(reply.reason));
    else if (reply.type === "paused") this.#clock.set(null);
    else if (reply.type === "state") {
      this.#seat = reply.seat;
      this.#allowsHints = reply.hints;
      this.#clock.set(reply.seconds_left);
      this.feed.reload();
    } else if (reply.type === "update") {
      this.#clock.set(reply.seconds_left);
      const name = this.#screen?.history.setting.seats[reply.actor].name;
      const close = button("Close", () => showNotice());
      if (reply.forfeit) showNotice(`${name} forfeits: ${reply.forfeit}.`, close);
      this.feed.refresh();
    } else if (reply.type === "over") this.feed.reload();
  }

  /**
   * @param {GameHistory} history
   * @param {boolean} ended
   */
  #show(history, ended) {
    const isNew = !this.#screen;
    const screen = this.#screen ?? this.#open(history, ended);
    const { playback } = screen;
    playback.index = Math.min(playback.index, history.last);
    this.#turn?.resume();
    if (ended && !this.#hasEnded) this.#end(screen);
    if (!isNew) playback.refresh();
    else if (screen.isPlaying || !screen.bar.followLink()) playback.skipToEnd();
  }

  /**
   * @param {GameHistory} history
   * @param {boolean} ended
   */
  #open(history, ended) {
    const screen = new GameScreen(history, this.#seat, async (seat, progress) => {
      this.#onProgress = progress;
      return (await this.connection.ask({ type: "get_review", game: this.game, seat }, "review")).lessons;
    });
    this.#screen = screen;
    screen.clock.append(this.#clock.element);
    screen.playback.live = !ended;
    if (this.#seat === null || ended) {
      screen.arrange(screen.bar.element, [screen.turnLog, screen.charts]);
      patch(screen.tools, lobbyLink(), screen.linkButton());
    } else {
      const turn = new Turn(this.feed, screen.playback, this.#seat);
      const controls = new Controls(screen, turn, this.#allowsHints);
      this.#turn = turn;
      saveLocal("name", loadLocal("name", history.setting.seats[this.#seat].name));
      screen.arrange(controls.element, [screen.turnLog, ...(controls.hint ? [controls.hint] : []), screen.charts]);
      const resign = () => (turn.isOpen ? showResign(turn) : turn.showError("You can resign in your own turn."));
      const links = button("Links", () => this.#showLinks());
      patch(screen.tools, lobbyLink(), links, button("Resign", resign));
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
    const saveButton = button("Save log", () => save().catch((error) => showNotice(errorText(error))));
    patch(screen.tools, lobbyLink(), screen.linkButton(), saveButton);
  }

  #showLinks() {
    const key = this.connection.key || null;
    showDialog(
      "Links to this game",
      html("p", {}, "For anyone who wants to watch:"),
      linkField("Link for watchers", urlWith({ key })),
      html("p", {}, "For yourself in another browser. Whoever has it can play all your seats."),
      linkField("Link to your seat", urlWith({ key, token: this.#token })),
    );
  }
}

/** The time left in a turn, shown once it is under an hour. */
class Clock {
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
    this.element.textContent = seconds < CLOCK_SHOWN_SECONDS ? time : "";
  }
}
