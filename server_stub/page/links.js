// The page's URL, links to share, and downloads. The page keeps its state in the URL's hash, which no server sees.

import { button, html } from "./dom.js";

export function readHash() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * This page's URL with some fields of its hash changed. Null removes a field.
 * @param {Record<string, string | number | null>} changes
 */
export function urlWith(changes) {
  const fields = readHash();
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) fields.delete(name);
    else fields.set(name, String(value));
  }
  const url = new URL(location.href);
  url.hash = fields.toString();
  return url.href;
}

/** @param {Record<string, string | number | null>} changes */
export function updateHash(changes) {
  const url = urlWith(changes);
  if (url !== location.href) history.replaceState(null, "", url);
}

/**
 * Shows a link in a field, with a button that copies it.
 * @param {string} label
 * @param {string} link
 */
export function linkField(label, link) {
  const field = html("input", { readonly: true, value: link, "aria-label": label, focus: () => field.select() });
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
