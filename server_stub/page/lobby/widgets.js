// The page layout and form controls that the lobby, the waiting room and error pages share.

import { trackStroke } from "../board/strokes.js";
import { html, showScreen, svg } from "../dom.js";
import { loadLocal, saveLocal } from "../net/storage.js";

const RAILS = ["M4 30Q40 8 84 22T170 16T256 24", "M4 14Q50 36 100 28T190 30T256 10"];

/** @param {...Child} children */
export function showPage(...children) {
  const strokes = RAILS.map((line, seat) => trackStroke(seat, line));
  const rails = svg("svg", { viewBox: "0 0 260 40", "aria-hidden": true }, ...strokes);
  const masthead = html("header", {}, html("a", { href: "#" }, "crayonrails"), rails);
  showScreen(html("main", { class: "lobby" }, masthead, ...children));
}

export function lobbyLink() {
  return html("a", { href: "#", class: "button" }, "Lobby");
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return html("label", {}, html("span", {}, label), control);
}

export function nameInput() {
  const change = (/** @type {{target: HTMLInputElement}} */ { target }) => saveLocal("name", target.value);
  const value = loadLocal("name", "");
  return html("input", { required: true, maxlength: 80, autocomplete: "nickname", value, change });
}

/**
 * @param {() => unknown} submit
 * @param {...Child} children
 */
export function form(submit, ...children) {
  const element = html("form", {}, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/** @param {string} label */
export function submitButton(label) {
  return html("button", { class: "primary" }, label);
}
