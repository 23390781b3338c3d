// The game screen: the map and its panels, drawn for the moment that is shown.

/** @import {GameHistory} from "./history.js" */
import { BoardMap } from "./board/map.js";
import { button, html, patch, showDialog, showScreen } from "./dom.js";
import { resultText } from "./format.js";
import { showHelp } from "./help.js";
import { linkField } from "./links.js";
import { chartsTab } from "./panels/charts.js";
import { drawEvents } from "./panels/events.js";
import { HandPanel } from "./panels/hand.js";
import { PlaybackBar } from "./panels/playback-bar.js";
import { drawPlayers } from "./panels/players.js";
import { reasonsTab } from "./panels/reasons.js";
import { ReviewTab } from "./panels/review.js";
import { Tabs } from "./panels/tabs.js";
import { turnLogTab } from "./panels/turn-log.js";
import { Playback } from "./playback.js";

export class GameScreen {
  /** Buttons and links at the right of the header. */
  tools = html("nav");
  clock = html("span", { class: "clock" });
  tabs = new Tabs();
  #status = html("span", { class: "status", role: "status" });
  #players = html("ol", { class: "players", "aria-label": "Players" });
  #events = html("ul", { class: "events", "aria-label": "Events", "aria-live": "polite" });
  #goal = html("p", { class: "goal" });
  #banner = html("div", { class: "banner" });
  #footer = html("footer");
  /** @type {number | null} The seat whose cards the user has asked for. */
  #chosen = null;

  /**
   * @param {GameHistory} history
   * @param {number | null} seat The user's own.
   * @param {Reviewer} reviewer
   */
  constructor(history, seat, reviewer) {
    this.history = history;
    this.seat = seat;
    this.playback = new Playback(history);
    this.map = new BoardMap(history.setting);
    this.tabs.onSwitch = () => this.map.mark("plan");
    this.hand = new HandPanel(this.map);
    this.bar = new PlaybackBar(this.playback);
    this.turnLog = turnLogTab(this.playback);
    this.charts = chartsTab(this.playback, () => !this.isPlaying);
    this.review = new ReviewTab(this.playback, this.map, reviewer, seat ?? 0);
    this.map.element.append(this.#events, this.#banner);
    const help = button("Help", () => showHelp(this.#goal.textContent, this.isPlaying));
    const title = html("h1", {}, history.setting.board);
    const header = html("header", {}, title, this.#status, this.clock, this.tools, help);
    const table = html("aside", { class: "table" }, this.#players, this.hand.element, this.#goal);
    showScreen(html("main", { class: "game" }, header, table, this.map.element, this.#footer, this.tabs.element));
    document.title = `${history.setting.seats.map(({ name }) => name).join(", ")} · crayonrails`;
    this.playback.listen((from, milliseconds) => this.#draw(from, milliseconds));
  }

  /** Whether the user's own controls are shown, in place of the playback bar. */
  get isPlaying() {
    return !this.bar.element.isConnected;
  }

  /**
   * @param {HTMLElement} controls
   * @param {Tab[]} tabs
   */
  arrange(controls, tabs) {
    this.#footer.replaceChildren(controls);
    this.tabs.setTabs(tabs);
    this.map.camera.measure();
  }

  /** For a game that is over, or that a log leaves unfinished. */
  arrangeForReplay() {
    const hasReasons = this.history.moments.some(({ frame }) => frame.reasons);
    const reasons = hasReasons ? [reasonsTab(this.playback, this.map)] : [];
    this.playback.live = false;
    this.arrange(this.bar.element, [...reasons, this.turnLog, this.charts, this.review]);
  }

  showReview() {
    this.tabs.show(this.review);
    return this.review.start();
  }

  linkButton() {
    return button("Link", () => {
      this.playback.seek(this.playback.index);
      this.bar.writeLink(true);
      showDialog("Link to this moment", linkField("Link to this moment", location.href));
    });
  }

  /**
   * @param {number} from
   * @param {number} milliseconds
   */
  #draw(from, milliseconds) {
    const { history, map } = this;
    const { index, moment } = this.playback;
    const { position, frame } = moment;
    map.track.draw(history, index);
    map.trains.draw(history.moments.slice(milliseconds ? from : index, index + 1), milliseconds);
    const payouts = frame.events.map((event) => {
      const at = event.type === "delivered" && position.players[event.seat].at;
      return at && map.marks.tag(at, "payout", `+${event.demand.payout}`);
    });
    map.mark("news", ...payouts);
    drawEvents(this.#events, map, this.playback);
    this.#drawTable();
    this.#drawStatus(position);
    this.tabs.draw();
    if (!this.isPlaying) this.bar.draw();
  }

  #drawTable() {
    const { setting } = this.history;
    const { position } = this.playback.moment;
    const usual = (this.isPlaying ? this.seat : null) ?? position.turn.seat;
    const shown = this.#chosen ?? usual;
    drawPlayers(this.#players, setting, position, { own: this.seat, shown, choose: (seat) => this.#choose(seat) });
    const title = shown === this.seat ? "Your cards" : `Cards of ${setting.seats[shown].name}`;
    this.hand.draw(title, position.players[shown]);
    const majors = setting.majors_to_win ? ` and join ${setting.majors_to_win} major cities` : "";
    patch(this.#goal, `To win, hold ${position.cash_to_win} in cash${majors}.`);
  }

  /** @param {number} seat */
  #choose(seat) {
    this.#chosen = seat === this.#chosen ? null : seat;
    this.map.reveal(this.playback.moment.position.players[seat].at);
    this.#drawTable();
  }

  /** @param {Position} position */
  #drawStatus({ round, turn, ending, winner, players }) {
    const { seats, opening_rounds: opening } = this.history.setting;
    const result = resultText({ winner: winner === null ? null : seats[winner].name, turns: round, ending }, players);
    const who = turn.seat === this.seat && this.isPlaying ? "Your turn" : seats[turn.seat].name;
    const onTurn = html("b", { class: `on-turn seat-${turn.seat}` }, who);
    patch(this.#status, ...(ending ? ["Game over"] : [`Turn ${round}`, onTurn, round <= opening && "building only"]));
    const choices = [button("Replay", () => this.playback.play()), button("Review", () => this.showReview())];
    patch(this.#banner, ...(ending ? [html("h2", {}, result), ...(this.playback.live ? [] : choices)] : []));
  }
}
