// Makes elements. A string among the children is always text, never markup.

export const SVG = "http://www.w3.org/2000/svg";

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes A function listens to the event of that name. False or null omits the attribute.
 * @param {...Child} children
 */
export function html(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return populate(document.createElementNS(SVG, tag), attributes, children);
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} click
 * @param {Attributes} attributes
 */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", "data-key": label, click, ...attributes }, label);
}

/**
 * @param {(string | number)[][]} options Each is `[value]` or `[value, label]`.
 * @param {string | number} chosen
 * @param {Attributes} attributes
 */
export function select(options, chosen, attributes = {}) {
  const items = options.map(([value, label = value]) =>
    html("option", { value, selected: value === chosen }, `${label}`),
  );
  return html("select", attributes, ...items);
}

/**
 * Replaces the children that differ, so that a hover or a click in progress survives a redraw. An equal child keeps
 * its old listeners, so put whatever they depend on in its `data-key`, which also restores the focus.
 * @param {Element} parent
 * @param {...Child} children
 */
export function patch(parent, ...children) {
  const focused = document.activeElement;
  const nodes = nonEmpty(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  const old = [...parent.childNodes];
  for (const [index, node] of nodes.entries()) {
    if (index >= old.length) parent.append(node);
    else if (!old[index].isEqualNode(node)) old[index].replaceWith(node);
  }
  for (const node of old.slice(nodes.length)) node.remove();
  const key = focused && !focused.isConnected && focused.getAttribute("data-key");
  const twin = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

/** @param {...Child} children */
export function showScreen(...children) {
  document.getElementById("app")?.replaceChildren(...nonEmpty(children));
}

/**
 * Shows a line across the top of the page, or hides it if there are no children.
 * @param {...Child} children
 */
export function showNotice(...children) {
  const notice = document.getElementById("notice");
  if (notice) patch(notice, ...children);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function showDialog(title, ...children) {
  /** @type {Attributes} The page's shortcuts must not fire behind the dialog. */
  const listeners = { close: ({ target }) => target.remove(), keydown: (event) => event.stopPropagation() };
  const close = button("Close", () => dialog.close());
  const dialog = html("dialog", { "aria-label": title, ...listeners }, html("h1", {}, title), ...children, close);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Whether a key press belongs to the field that has the focus, or to the browser.
 * @param {KeyboardEvent} event
 */
export function isKeyTaken(event) {
  const inField = event.target instanceof Element && event.target.matches("input, select, textarea");
  return inField || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
}

/** @param {Child[]} children */
function nonEmpty(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, String(value));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...nonEmpty(children));
  return element;
}
