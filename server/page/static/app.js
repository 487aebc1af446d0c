import { hasToken, Refusal, setToken, watchHealth } from "./api.js";
import { Detail } from "./detail.js";
import { byId, input, refreshAges, setText } from "./dom.js";
import { addressOf, keyOf, refOf } from "./health.js";
import { List, Owner } from "./list.js";
import { showBlindSpots, showConnection } from "./status.js";

const list = new List();
const detail = new Detail(() => {
  if (detail.found) list.selected = addressOf(detail.found);
  list.draw();
});

let drawing = false;

/** Gathers a burst of changes into one drawing. */
function drawSoon() {
  if (drawing) return;
  drawing = true;
  setTimeout(() => {
    drawing = false;
    list.draw();
  }, 200);
}

/** Keeps the list equal to the server's for as long as the page is open. */
async function follow() {
  /** @type {Map<string, Owner>} the list goes on showing its old map until a new snapshot is whole */
  let held = new Map();
  let resumeToken = "", heardAt = "", failures = 0;

  /** @param {WatchHealthResponse} message */
  function receive({ snapshot, removed = [], changed = [], synced, resumeToken: token = "" }) {
    if (snapshot) held = new Map();
    for (const ref of removed) held.delete(keyOf(ref));
    for (const health of changed) held.set(keyOf(health.ref), new Owner(health));
    resumeToken = token;
    if (synced) {
      failures = 0;
      list.owners = held;
      list.draw();
      showConnection("live");
      showBlindSpots();
    } else if (removed.length + changed.length > 0) {
      drawSoon();
    }
    if (list.owners === held) heardAt = new Date().toLocaleTimeString();
    const open = detail.found && keyOf(detail.found);
    if (synced || changed.some(({ ref }) => keyOf(ref) === open) || removed.some((ref) => keyOf(ref) === open)) detail.refresh();
  }

  for (;;) {
    const error = await watchHealth(resumeToken, receive).catch((/** @type {Error} */ reason) => reason);
    if (error instanceof Refusal && error.code === "Unauthenticated") {
      await logIn(hasToken() ? `The token was not accepted: ${error.message}` : "");
      resumeToken = "";
      continue;
    }
    const why = error instanceof TypeError ? "the server cannot be reached" : error.message;
    if (heardAt) showConnection("disconnected", `Disconnected: ${why}. What you see is from ${heardAt} and may be out of date. Trying again.`);
    else showConnection("connecting", `No answer yet: ${why}. Trying again.`);
    await new Promise((resolve) => setTimeout(resolve, Math.min(500 * 2 ** failures++, 4000) * (0.5 + Math.random() / 2)));
  }
}

/**
 * Asks for a token, and returns once there is one.
 * @param {string} refusal
 */
async function logIn(refusal) {
  showConnection("login");
  setText(byId("refusal"), refusal);
  input("token").focus();
  await new Promise((resolve) => byId("login").addEventListener("submit", resolve, { once: true }));
  // A token copied from a terminal may be wrapped, and a header holds only ASCII.
  setToken(input("token").value.replace(/^\s*Bearer\s/i, "").replace(/[^!-~]/g, ""));
  input("token").value = "";
  showConnection("connecting");
}

/** Shows the object that the address names. */
function route() {
  const ref = refOf(new URLSearchParams(location.search));
  const row = byId("owners").querySelector("[aria-current]");
  list.selected = location.search;
  detail.show(ref);
  list.draw();
  if (ref) byId("detail").focus({ preventScroll: true });
  else if (row instanceof HTMLElement) row.focus();
}

/** @param {string} query */
function navigate(query) {
  history.pushState(null, "", query === "?" ? location.pathname : query);
  route();
}

/** @param {1 | -1} step */
function moveFocus(step) {
  const rows = Array.from(byId("owners").querySelectorAll("a"));
  let at = rows.findIndex((row) => row === document.activeElement);
  if (at < 0 && document.activeElement !== byId("search")) at = rows.findIndex((row) => row.ariaCurrent);
  (at + step < 0 ? byId("search") : rows[Math.min(at + step, rows.length - 1)])?.focus();
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => void) | false}
 */
function shortcut({ key, target }) {
  const typing = target instanceof HTMLInputElement;
  // In the details, the arrows scroll.
  const arrows = !(target instanceof Node && byId("detail").contains(target));
  if ((key === "ArrowDown" && arrows) || (key === "j" && !typing)) return () => moveFocus(1);
  if ((key === "ArrowUp" && arrows) || (key === "k" && !typing)) return () => moveFocus(-1);
  if (key === "/" && !typing) return () => input("search").select();
  if (key === "Enter" && target === byId("search")) return () => byId("owners").querySelector("a")?.click();
  return key === "Escape" && !byId("detail").hidden && !(typing && target.value) && (() => navigate("?"));
}

document.addEventListener("keydown", (event) => {
  const act = !event.ctrlKey && !event.metaKey && !event.altKey && byId("login").hidden && shortcut(event);
  if (!act) return;
  event.preventDefault();
  act();
});

document.addEventListener("click", (event) => {
  const query = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (!query || !query.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigate(query);
});

byId("login").addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", route);

/**
 * @param {number} seconds
 * @param {() => void} task
 */
function whileLive(seconds, task) {
  setInterval(() => document.hidden || document.body.dataset.connection !== "live" || task(), seconds * 1000);
}

setInterval(refreshAges, 1000);
// The stream carries top owners only, and a change deep in a tree may leave its owner as it was.
whileLive(2, () => detail.refresh());
whileLive(10, showBlindSpots);
route();
follow();
