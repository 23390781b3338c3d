// The plain pages around a game: the lobby, the waiting room and messages.

import { crayonStroke } from "../board/crayons.js";
import { html, showScreen, svg } from "../dom.js";
import { recall, remember } from "../net/storage.js";

const RAILS = ["M4 30Q40 8 84 22T170 16T256 24", "M4 14Q50 36 100 28T190 30T256 10"];

/** @param {...Child} children */
export function showSheet(...children) {
  const rails = svg(
    "svg",
    { viewBox: "0 0 260 40", "aria-hidden": true },
    ...RAILS.map((line, seat) => crayonStroke(seat, line)),
  );
  const masthead = html("header", {}, html("a", { href: "#" }, "crayonrails"), rails);
  showScreen(html("main", { class: "lobby" }, masthead, ...children));
}

/**
 * @param {string} title
 * @param {string} text
 */
export function showMessage(title, text) {
  showSheet(html("section", {}, html("h1", {}, title), html("p", {}, text), lobbyLink()));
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
  const change = (/** @type {{target: HTMLInputElement}} */ { target }) => remember("name", target.value);
  return html("input", {
    required: true,
    maxlength: 80,
    autocomplete: "nickname",
    value: recall("name", ""),
    change,
  });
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
