// The bar under the map for a user who has a seat, with its keys.

/** @import {GameScreen} from "../screen.js" */
/** @import {Turn} from "./turn.js" */
import { button, fill, html, isSpokenFor, select } from "../dom.js";
import { speedChoice } from "../panels/transport.js";
import { counted, departure } from "../words.js";
import { Aiming } from "./aiming.js";
import { showDiscard, showUpgrades, trainButtons } from "./choices.js";
import { HintTab } from "./hint.js";
import { promptFor } from "./prompt.js";

export class Controls {
  #prompt = html("div", { class: "prompt", "aria-live": "polite" });
  #here = html("div", { class: "here" });
  #jobs = html("div", { class: "jobs", role: "group", "aria-label": "A click on the map will" });
  #ends = html("div", { class: "row ends" });

  /**
   * @param {GameScreen} screen
   * @param {Turn} turn
   * @param {boolean} allowsHints
   */
  constructor(screen, turn, allowsHints) {
    this.screen = screen;
    this.turn = turn;
    this.aiming = new Aiming(turn, screen.map);
    this.hint = allowsHints ? new HintTab(turn, screen.map) : null;
    this.speed = speedChoice(turn.playback);
    const bar = html("div", { class: "row" }, this.#jobs, this.#cityPicker(), this.#ends);
    this.element = html(
      "div",
      { class: "controls" },
      html("div", { class: "row asking" }, this.#prompt, this.#here),
      bar,
    );
    turn.onChange = () => {
      this.draw();
      screen.tabs.draw();
    };
    turn.playback.listen(() => this.draw());
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  draw() {
    const { turn, aiming, screen } = this;
    const { isOpen } = turn;
    const sofar = turn.playback.moment.position.turn;
    aiming.draw();
    this.element.setAttribute("aria-busy", `${!turn.isReady}`);
    const hadOffer = this.#prompt.querySelector(".confirm");
    fill(this.#prompt, ...(isOpen ? promptFor(aiming) : this.#waiting()));
    if (!hadOffer) /** @type {HTMLElement | null} */ (this.#prompt.querySelector(".confirm"))?.focus();
    else if (document.activeElement === document.body) screen.map.viewport.focus({ preventScroll: true });
    fill(this.#here, ...(isOpen && !aiming.offers.length && !aiming.start ? trainButtons(turn, screen.map.atlas) : []));

    const steps = `${counted(sofar.building ? 0 : sofar.steps_left, "step")}${sofar.half_rate ? ", half rate" : ""}`;
    fill(this.#jobs, this.#job("run", "Run", steps), this.#job("build", "Build", `${turn.options?.budget} to spend`));
    const disabled = !isOpen;
    fill(
      this.#ends,
      button("Upgrade", () => showUpgrades(turn, screen.film.setting), { disabled }),
      button("New hand", () => showDiscard(turn), { disabled }),
      this.hint && button("Hint", () => this.#askForHint(), { disabled, title: "H" }),
      button("Undo", () => turn.undo(), { disabled: disabled || !turn.canUndo, title: "U" }),
      // The second half of a double click must not end the next turn too.
      button("End turn", (event) => event.detail < 2 && turn.take({ type: "end_turn" }), {
        disabled,
        class: "primary",
      }),
    );
  }

  /**
   * @param {"run" | "build"} job
   * @param {string} label
   * @param {string} left
   */
  #job(job, label, left) {
    const { isOpen } = this.turn;
    const attributes = { "aria-pressed": isOpen && this.aiming.job === job, disabled: !isOpen, title: label[0] };
    const made = button(label, () => this.aiming.choose(job), attributes);
    if (isOpen) made.append(html("small", {}, left));
    return made;
  }

  /** @returns {Child[]} */
  #waiting() {
    const { playback, seat, trouble } = this.turn;
    const { turn, players } = playback.moment.position;
    const { name } = playback.film.setting.seats[turn.seat];
    const text = players[seat].resigned
      ? `You have ${departure(players[seat].cause)}.`
      : turn.seat === seat
        ? "Waiting for the server…"
        : `${name} is playing.`;
    const skip = !playback.atEnd && button("Skip", () => playback.skipToEnd());
    return [html("span", { class: trouble ? "trouble" : "" }, trouble || text), turn.seat !== seat && this.speed, skip];
  }

  /** Picks a city as a click on it would, for those who use a keyboard or cannot find it. */
  #cityPicker() {
    const { map } = this.screen;
    const names = map.atlas.setting.cities.map(({ name }) => name).sort((a, b) => a.localeCompare(b));
    const cities = select([["", "City…"], ...names.map((name) => [name])], "", { "aria-label": "City" });
    const pick = () => {
      const city = map.atlas.cityNamed(cities.value);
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
  #press(event) {
    /** @type {Record<string, (() => unknown) | undefined>} */
    const keys = {
      r: () => this.aiming.choose("run"),
      b: () => this.aiming.choose("build"),
      u: () => this.turn.undo(),
      h: () => this.#askForHint(),
      escape: () => this.aiming.cancel(),
    };
    if (!this.turn.isOpen) return;
    if ((event.ctrlKey || event.metaKey) && event.key === "z") this.turn.undo();
    else if (!isSpokenFor(event)) keys[event.key.toLowerCase()]?.();
  }
}
