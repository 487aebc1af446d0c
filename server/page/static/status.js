import { getCoverage } from "./api.js";
import { byId, element, plural, setText } from "./dom.js";

const labels = { connecting: "Connecting", live: "Live", disconnected: "Disconnected", login: "Not logged in" };

/**
 * Says whether what the page shows is current.
 * @param {keyof typeof labels} state
 * @param {string} [explanation]
 */
export function showConnection(state, explanation = "") {
  document.body.dataset.connection = state;
  setText(byId("connection"), labels[state]);
  setText(byId("outage"), explanation);
  byId("outage").hidden = !explanation;
  byId("login").hidden = state !== "login";
}

/** @type {Record<string, string | undefined>} */
const blindStates = { SOURCE_STATE_STALE: "stale", SOURCE_STATE_FORBIDDEN: "forbidden" };
let shown = "";

/** Lists the clusters and kinds that the service cannot see. */
export async function showBlindSpots() {
  const coverage = await getCoverage().catch(() => undefined); // The stream reports an outage.
  if (!coverage) return;
  const down = (coverage.clusters ?? []).filter(({ state = "" }) => blindStates[state] || state === "SOURCE_STATE_RECONNECTING");
  const kinds = (coverage.kinds ?? []).filter(({ cluster, state = "" }) => blindStates[state] && !down.some(({ name }) => name === cluster));
  const lines = [
    ...down.map(({ name = "", reason = "unreachable" }) => `Cluster ${name}: ${reason}`),
    ...kinds.map(({ cluster, apiVersion, kind, namespace, state = "", reason = "" }) =>
      `${[cluster, namespace, apiVersion, kind].filter(Boolean).join(" · ")} is ${blindStates[state]}: ${reason}`),
  ];
  if (lines.join("\n") === shown) return;
  shown = lines.join("\n");
  const what = [down.length > 0 && plural(down.length, "cluster"), kinds.length > 0 && plural(kinds.length, "kind")].filter(Boolean);
  const notice = byId("blind");
  notice.hidden = lines.length === 0;
  setText(notice.children[0], `${what.join(" and ")} cannot be watched, so some answers may be stale or missing`);
  notice.children[1].replaceChildren(...lines.map((line) => element("li", "", line)));
}
