import { element } from "./dom.js";

/** The phases, worst first. Each has a sign of its own, so that none is told by colour alone. */
export const phases = [
  ["Failed", "✕"], ["Degraded", "▲"], ["Unknown", "?"], ["Pending", "○"], ["Progressing", "◐"],
  ["Terminating", "−"], ["Suspended", "‖"], ["Running", "●"], ["Succeeded", "✓"],
].map(([name, sign], order) => ({ name, sign, order, healthy: order >= 6 }));

const byEnum = new Map(phases.map((phase) => [`PHASE_${phase.name.toUpperCase()}`, phase]));

/** @param {string | undefined} value */
export const phaseOf = (value) => byEnum.get(value ?? "") ?? phases[2];

/** @param {typeof phases[number]} phase */
export function badge(phase) {
  const sign = element("span", "sign", phase.sign);
  sign.ariaHidden = "true";
  return element("span", `badge ${phase.name.toLowerCase()}`, sign, phase.name);
}

/** @param {Health} health */
export const staleTag = (health) => health.stale && element("span", "tag", "stale");

/** @param {ObjectRef} ref */
export const keyOf = (ref) => `${ref.cluster ?? ""} ${ref.uid ?? `${ref.kind}/${ref.name}`}`;

/** @param {ObjectRef | undefined} ref */
export const nameOf = (ref) => `${ref?.kind ?? ""}/${ref?.name ?? ""}`;

/**
 * The address of an object's page, in the form that alerts link to.
 * @param {ObjectRef} ref
 */
export function addressOf({ cluster = "", namespace = "", apiVersion = "", kind = "", name = "" }) {
  const group = apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
  return `?${new URLSearchParams({ cluster, namespace, group, kind, name })}`;
}

/**
 * The object that an address names, if any.
 * @param {URLSearchParams} query
 * @returns {ObjectRef | undefined}
 */
export function refOf(query) {
  const kind = query.get("kind"), name = query.get("name"), group = query.get("group");
  if (!kind || !name) return undefined;
  return {
    cluster: query.get("cluster") ?? "",
    namespace: query.get("namespace") ?? "",
    // An empty group is the core one, which tells its Service from another group's.
    apiVersion: group === "" ? "v1" : "",
    kind: group ? `${kind}.${group}` : kind,
    name,
  };
}

/**
 * A reason and its message.
 * @param {{reason?: string, message?: string}} said
 */
export const words = ({ reason, message }) =>
  element("span", "words", reason && element("b", "", reason), reason && message && " ", message);
