// The playback controls: buttons, a slider, keys, and a link to the moment that is shown.

import { button, html, isKeyTaken, select, svg } from "../dom.js";
/** @import {Playback} from "../playback.js" */
import { readHash, updateHash } from "../links.js";

const ICONS = {
  start: "M3 3h2v10H3zM13 3v10L6 8z",
  turnBack: "M8 3v10L2 8zM14 3v10L8 8z",
  back: "M11 4v8L5 8z",
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  on: "M5 4v8l6-4z",
  turnOn: "M8 3v10l6-5zM2 3v10l6-5z",
  end: "M11 3h2v10h-2zM3 3v10l7-5z",
};
const LINK_DELAY_MS = 200;

/** @param {Playback} playback */
export function speedChoice(playback) {
  const speeds = [0.5, 1, 2, 4, 16].map((speed) => [speed, `${speed}× speed`]);
  const change = (/** @type {{target: HTMLSelectElement}} */ event) => {
    playback.speed = Number(event.target.value);
  };
  return select(speeds, playback.speed, { "aria-label": "Speed", change });
}

export class PlaybackBar {
  /** @type {number | undefined} */
  #linking;

  /** @param {Playback} playback */
  constructor(playback) {
    this.playback = playback;
    const { history } = playback;
    /** @type {[keyof typeof ICONS, string, string, () => void][]} */
    const controls = [
      ["start", "Start", "Home", () => playback.seek(0)],
      ["turnBack", "Previous turn", "ArrowUp", () => playback.seek(history.previousTurn(playback.index))],
      ["back", "Previous action", "ArrowLeft", () => playback.seek(playback.index - 1)],
      ["play", "Play", " ", () => (playback.playing ? playback.seek(playback.index) : playback.play())],
      ["on", "Next action", "ArrowRight", () => playback.seek(playback.index + 1)],
      ["turnOn", "Next turn", "ArrowDown", () => playback.seek(history.nextTurn(playback.index))],
      ["end", "End", "End", () => playback.skipToEnd()],
    ];
    const buttons = controls.map(([icon, label, key, act]) => {
      const title = `${label} (${key.trim().replace("Arrow", "") || "Space"})`;
      const picture = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[icon] }));
      return html("button", { type: "button", class: `icon ${icon}`, "aria-label": label, title, click: act }, picture);
    });
    this.toggle = buttons[3];
    this.slider = html("input", {
      type: "range",
      min: 0,
      "aria-label": "Moment of the game",
      input: ({ target }) => playback.seek(Number(target.value)),
    });
    this.live = button("Live", () => playback.skipToEnd(), { class: "live" });
    this.element = html("div", { class: "playback" }, ...buttons, this.slider, this.live, speedChoice(playback));

    document.addEventListener("keydown", (event) => {
      const act = controls.find(([, , key]) => key === event.key)?.[3];
      const { target } = event;
      const isPress = event.key === " " && target instanceof Element && target.matches("button, summary, a");
      const isScroll = /Up|Down/.test(event.key) && target instanceof Element && target.matches("[role=tabpanel]");
      const isTaken = isKeyTaken(event) && (target !== this.slider || event.altKey || event.metaKey);
      if (!act || !this.element.isConnected || event.shiftKey || isPress || isScroll || isTaken) return;
      event.preventDefault();
      act();
    });
    window.addEventListener("hashchange", () => this.element.isConnected && this.followLink());
  }

  /** Goes to the moment that the URL names. Returns false if it names none. */
  followLink() {
    const [turn, seat, action] = ["turn", "seat", "action"].map((name) =>
      Number.parseInt(readHash().get(name) ?? "", 10),
    );
    if (Number.isNaN(turn)) return false;
    this.playback.seek(this.playback.history.startOf(turn, seat > 0 ? seat - 1 : null) + (action || 0));
    return true;
  }

  draw() {
    const { history, index, playing, live, atEnd, moment } = this.playback;
    this.slider.max = `${history.last}`;
    this.slider.value = `${index}`;
    this.slider.setAttribute("aria-valuetext", `turn ${moment.position.round}`);
    this.toggle.setAttribute("aria-label", playing ? "Pause" : "Play");
    this.toggle.querySelector("path")?.setAttribute("d", playing ? ICONS.pause : ICONS.play);
    this.live.hidden = !live;
    this.live.setAttribute("aria-pressed", `${playing && index + 3 >= history.last}`);
    clearTimeout(this.#linking);
    // Browsers limit how often the URL may change.
    this.#linking = setTimeout(() => this.writeLink(!playing && !atEnd), LINK_DELAY_MS);
  }

  /** @param {boolean} namesMoment */
  writeLink(namesMoment) {
    const { position, turnStart } = this.playback.moment;
    const here = {
      turn: position.round,
      seat: position.turn.seat + 1,
      action: this.playback.index - turnStart || null,
    };
    updateHash(namesMoment ? here : { turn: null, seat: null, action: null });
  }
}
