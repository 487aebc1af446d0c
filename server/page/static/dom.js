/**
 * Builds an element. Strings become text nodes, so nothing from the cluster is ever parsed.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string | false | undefined)[]} children
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children) if (child) node.append(child);
  return node;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Sets text only if it differs, because a screen reader announces every write to a live region.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Runs a change to a container, and then gives the focus back to the element with the same key.
 * @param {HTMLElement} container
 * @param {() => void} change
 */
export function keepingFocus(container, change) {
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && container.contains(focused) && focused.dataset.key;
  change();
  if (key && document.activeElement !== focused) byKey(container, key)?.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} container
 * @param {string} key
 */
export const byKey = (container, key) =>
  /** @type {HTMLElement | null} */ (container.querySelector(`[data-key="${CSS.escape(key)}"]`));

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} timestamp */
function elapsed(timestamp) {
  const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(timestamp)) / 1000));
  if (seconds < 120) return `${seconds}s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172800 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86400)}d`;
}

/**
 * The time since a timestamp, which refreshAges keeps current.
 * @param {string | undefined} timestamp
 */
export function age(timestamp) {
  const node = element("time", "", timestamp && elapsed(timestamp));
  if (timestamp) node.title = node.dateTime = timestamp;
  return node;
}

export function refreshAges() {
  for (const node of document.querySelectorAll("time")) if (node.dateTime) setText(node, elapsed(node.dateTime));
}
