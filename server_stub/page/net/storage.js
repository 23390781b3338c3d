// Local storage. If the browser refuses it, values are kept in memory until the page is closed.

/** @type {Map<string, string | null>} */
const unsaved = new Map();

/**
 * @template Value
 * @param {string} name
 * @param {Value} fallback
 * @returns {Value}
 */
export function loadLocal(name, fallback) {
  try {
    return JSON.parse((unsaved.has(name) ? unsaved.get(name) : localStorage.getItem(`crayonrails.${name}`)) ?? "");
  } catch {
    return fallback;
  }
}

/**
 * @param {string} name
 * @param {unknown} value Null deletes it.
 */
export function saveLocal(name, value) {
  const text = value === null ? null : JSON.stringify(value);
  try {
    if (text === null) localStorage.removeItem(`crayonrails.${name}`);
    else localStorage.setItem(`crayonrails.${name}`, text);
  } catch {
    unsaved.set(name, text);
  }
}
