// Hands links and files to the user.

import { button, html } from "./dom.js";

/**
 * Shows a link in a field, with a button that copies it.
 * @param {string} label
 * @param {string} link
 */
export function linkField(label, link) {
  const field = html("input", {
    readonly: true,
    value: link,
    "aria-label": label,
    focus: ({ target }) => target.select(),
  });
  const copy = button("Copy", () => {
    field.select();
    // A friend's page comes over plain HTTP, where there is no `navigator.clipboard`.
    copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
  });
  return html("div", { class: "row link" }, field, copy);
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/jsonl" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
