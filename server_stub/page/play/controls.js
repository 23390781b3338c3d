// A seated user's controls under the map, with their keyboard shortcuts.

/** @import {GameScreen} from "../screen.js" */
/** @import {Turn} from "./turn.js" */
import { button, html, isKeyTaken, patch, select } from "../dom.js";
import { causeText, plural } from "../format.js";
import { speedChoice } from "../panels/playback-bar.js";
import { showDiscard, showUpgrades, trainButtons } from "./buttons.js";
import { HintTab } from "./hint.js";
import { MapInput } from "./map-input.js";
import { promptFor } from "./prompt.js";

export class Controls {
  #prompt = html("div", { class: "prompt", "aria-live": "polite" });
  #stopActions = html("div", { class: "stop-actions" });
  #modes = html("div", { class: "modes", role: "group", "aria-label": "A click on the map will" });
  #commands = html("div", { class: "row commands" });

  /**
   * @param {GameScreen} screen
   * @param {Turn} turn
   * @param {boolean} allowsHints
   */
  constructor(screen, turn, allowsHints) {
    this.screen = screen;
    this.turn = turn;
    this.input = new MapInput(turn, screen.map);
    this.hint = allowsHints ? new HintTab(turn, screen.map) : null;
    this.speed = speedChoice(turn.playback);
    const row = html("div", { class: "row" }, this.#modes, this.#cityPicker(), this.#commands);
    const asking = html("div", { class: "row asking" }, this.#prompt, this.#stopActions);
    this.element = html("div", { class: "controls" }, asking, row);
    turn.onChange = () => {
      this.draw();
      screen.tabs.draw();
    };
    turn.playback.listen(() => this.draw());
    document.addEventListener("keydown", (event) => this.#onKey(event));
  }

  draw() {
    const { turn, input, screen } = this;
    const { isOpen } = turn;
    const state = turn.position.turn;
    input.draw();
    this.element.setAttribute("aria-busy", `${!turn.isReady}`);
    const hadOffer = this.#prompt.querySelector(".confirm");
    patch(this.#prompt, ...(isOpen ? promptFor(input) : this.#waiting()));
    if (!hadOffer) /** @type {HTMLElement | null} */ (this.#prompt.querySelector(".confirm"))?.focus();
    else if (document.activeElement === document.body) screen.map.viewport.focus({ preventScroll: true });
    const isIdle = isOpen && !input.offers.length && !input.start;
    patch(this.#stopActions, ...(isIdle ? trainButtons(turn, screen.map.layout) : []));

    const steps = `${plural(state.building ? 0 : state.steps_left, "step")}${state.half_rate ? ", half rate" : ""}`;
    const budget = `${turn.options?.budget} to spend`;
    patch(this.#modes, this.#mode("run", "Run", steps), this.#mode("build", "Build", budget));
    const disabled = !isOpen;
    // The second half of a double click must not end the next turn too.
    const endTurn = (/** @type {MouseEvent} */ event) => event.detail < 2 && turn.take({ type: "end_turn" });
    patch(
      this.#commands,
      button("Upgrade", () => showUpgrades(turn, screen.history.setting), { disabled }),
      button("New hand", () => showDiscard(turn), { disabled }),
      this.hint && button("Hint", () => this.#askForHint(), { disabled, title: "H" }),
      button("Undo", () => turn.undo(), { disabled: disabled || !turn.canUndo, title: "U" }),
      button("End turn", endTurn, { disabled, class: "primary" }),
    );
  }

  /**
   * @param {"run" | "build"} mode
   * @param {string} label
   * @param {string} left
   */
  #mode(mode, label, left) {
    const { isOpen } = this.turn;
    const attributes = { "aria-pressed": isOpen && this.input.mode === mode, disabled: !isOpen, title: label[0] };
    const made = button(label, () => this.input.choose(mode), attributes);
    if (isOpen) made.append(html("small", {}, left));
    return made;
  }

  /** @returns {Child[]} */
  #waiting() {
    const { playback, seat, error, player } = this.turn;
    const { turn } = this.turn.position;
    const { name } = playback.history.setting.seats[turn.seat];
    const waiting = turn.seat === seat ? "Waiting for the server…" : `${name} is playing.`;
    const text = player.resigned ? `You have ${causeText(player.cause)}.` : waiting;
    const skip = !playback.atEnd && button("Skip", () => playback.skipToEnd());
    return [html("span", { class: error ? "error" : "" }, error || text), turn.seat !== seat && this.speed, skip];
  }

  /** Picks a city as a click on it would, for those who use a keyboard or cannot find it. */
  #cityPicker() {
    const { map } = this.screen;
    const names = map.layout.setting.cities.map(({ name }) => name).sort((a, b) => a.localeCompare(b));
    const cities = select([["", "City…"], ...names.map((name) => [name])], "", { "aria-label": "City" });
    const pick = () => {
      const city = map.layout.cityNamed(cities.value);
      map.reveal(city?.at);
      if (city) map.picker?.pick(city.at, null);
    };
    return html("div", { class: "picker" }, cities, button("Pick", pick));
  }

  #askForHint() {
    if (!this.hint) return;
    this.screen.tabs.show(this.hint);
    this.hint.ask();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    /** @type {Record<string, (() => unknown) | undefined>} */
    const keys = {
      r: () => this.input.choose("run"),
      b: () => this.input.choose("build"),
      u: () => this.turn.undo(),
      h: () => this.#askForHint(),
      escape: () => this.input.cancel(),
    };
    if (!this.turn.isOpen) return;
    if ((event.ctrlKey || event.metaKey) && event.key === "z") this.turn.undo();
    else if (!isKeyTaken(event)) keys[event.key.toLowerCase()]?.();
  }
}
