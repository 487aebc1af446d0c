import { getHealth, Refusal } from "./api.js";
import { age, byId, element, keepingFocus, plural } from "./dom.js";
import { addressOf, badge, keyOf, nameOf, phaseOf, staleTag, words } from "./health.js";

/** Up to this many healthy children are shown beside unhealthy ones; more are folded. */
const fewChildren = 3;

/** One object with its causes, its tree and its transitions. */
export class Detail {
  /** @type {ObjectRef | undefined} */
  #ref;
  /** @type {ObjectRef | undefined} the object as the server names it */
  found;
  /** @type {GetHealthResponse | undefined} */
  #last;
  #drawn = "";
  /** Counts requests, so that only the answer to the latest is drawn. */
  #request = 0;
  #busy = false;
  /** @type {Map<string, boolean>} the folds that the user has opened or closed */
  #folds = new Map();
  #panel = byId("detail");

  /** @param {() => void} drawn called after each new answer */
  constructor(drawn) {
    this.onDrawn = drawn;
  }

  /** @param {ObjectRef | undefined} ref */
  show(ref) {
    this.#ref = ref;
    this.found = this.#last = undefined;
    this.#drawn = "";
    this.#busy = false;
    this.#request++;
    this.#folds.clear();
    this.#panel.hidden = !ref;
    this.#panel.replaceChildren(...(ref ? [title(ref), element("p", "muted", "Loading…")] : []));
    this.refresh();
  }

  async refresh() {
    const ref = this.#ref;
    if (!ref || this.#busy) return;
    const request = ++this.#request;
    this.#busy = true;
    const answer = await getHealth(ref).catch((/** @type {Error} */ error) => error);
    if (request !== this.#request) return;
    this.#busy = false;
    if (answer instanceof Error) {
      const gone = answer instanceof Refusal && answer.code === "NotFound";
      const last = gone ? undefined : this.#last;
      const text = gone
        ? "There is no such object. It is shown here as soon as there is."
        : `Cannot be read now: ${answer.message}.${last ? " This is the last that was read." : ""}`;
      this.#last = last;
      this.#draw(text, () => (last ? this.#sections(last) : [title(ref)]).toSpliced(1, 0, element("p", "notice", text)));
    } else {
      this.#last = answer;
      this.found = answer.health.ref;
      this.#draw(JSON.stringify(answer), () => this.#sections(answer));
    }
  }

  /**
   * @param {string} version
   * @param {() => HTMLElement[]} build
   */
  #draw(version, build) {
    if (version === this.#drawn) return;
    this.#drawn = version;
    keepingFocus(this.#panel, () => this.#panel.replaceChildren(...build()));
    this.onDrawn();
  }

  /** @param {GetHealthResponse} answer */
  #sections(answer) {
    const { health, transitions = [] } = answer;
    const { ref, own = {}, causes = [], owners = [] } = health;
    const unlisted = (health.totalCauses ?? 0) - causes.length;
    const blamed = new Set(causes.map((cause) => keyOf(cause.ref ?? {})));
    return [
      title(ref),
      element("p", "standing", badge(phaseOf(health.phase)), health.since && element("span", "muted", "for ", age(health.since)), staleTag(health)),
      health.stale && element("p", "notice", "Its kind cannot be watched. This is the last that was seen of it."),
      element("dl", "",
        ...fact("Own verdict", element("span", "", badge(phaseOf(own.phase)), " ", words(own))),
        ...fact("State", own.state),
        ...fact("Judged by", own.rule),
        ...fact("Owned by", owners.length > 0 && element("span", "links", ...owners.map((owner) => link(owner, "owner"))))),
      section("Causes", element("ul", "causes", ...causes.map(causeItem), unlisted > 0 && element("li", "muted", `and ${unlisted} more`))),
      section("Owns", this.#branch(answer, blamed)),
      section("Transitions", element("ol", "transitions", ...transitions.toReversed().map(transitionItem))),
    ].filter((part) => part instanceof HTMLElement);
  }

  /**
   * @param {TreeNode} node
   * @param {Set<string>} blamed
   * @returns {HTMLElement}
   */
  #branch({ health, children = [], omittedChildren }, blamed) {
    const counted = children.filter((child) => child.counted);
    const healthy = counted.filter((child) => phaseOf(child.health.phase).healthy);
    const unhealthy = counted.filter((child) => !phaseOf(child.health.phase).healthy);
    const history = children.filter((child) => !child.counted);
    /** @param {TreeNode[]} nodes */
    const items = (nodes) => nodes.map((child) => this.#item(child, blamed));
    /** @type {(name: string, nodes: TreeNode[]) => HTMLElement} */
    const folded = (name, nodes) =>
      element("li", "", this.#fold(`${name} ${keyOf(health.ref)}`, `${nodes.length} ${name}`, () => element("ul", "tree", ...items(nodes))));
    return element("ul", "tree",
      ...items(unhealthy),
      ...(healthy.length > fewChildren ? [folded("healthy", healthy)] : items(healthy)),
      history.length > 0 && folded("not counted", history),
      !!omittedChildren && element("li", "muted", `and ${omittedChildren} more`));
  }

  /**
   * @param {TreeNode} node
   * @param {Set<string>} blamed
   */
  #item(node, blamed) {
    const { ref, own = {} } = node.health;
    const phase = phaseOf(node.health.phase), size = (node.children?.length ?? 0) + (node.omittedChildren ?? 0);
    const below = () => this.#branch(node, blamed);
    return element("li", "",
      element("div", "node", badge(phase), link(ref, "node"), blamed.has(keyOf(ref)) && element("span", "tag", "cause"), staleTag(node.health)),
      !phaseOf(own.phase).healthy && element("div", "muted", words(own)),
      size > 0 && (phase.healthy ? this.#fold(`below ${keyOf(ref)}`, `owns ${plural(size, "object")}`, below) : below()));
  }

  /**
   * A closed branch, which is built when it is first opened.
   * @param {string} key
   * @param {string} label
   * @param {() => HTMLElement} build
   */
  #fold(key, label, build) {
    const summary = element("summary", "", label);
    summary.dataset.key = key;
    const fold = element("details", "", summary);
    fold.open = this.#folds.get(key) ?? false;
    if (fold.open) fold.append(build());
    summary.addEventListener("click", () => {
      this.#folds.set(key, !fold.open);
      if (fold.children.length === 1) fold.append(build());
    });
    return fold;
  }
}

/** @param {ObjectRef} ref */
function title(ref) {
  const close = element("a", "close", "✕");
  close.href = "?";
  close.ariaLabel = "Close";
  close.dataset.key = "close";
  const place = [ref.kind, ref.namespace, ref.cluster].filter(Boolean).join(" · ");
  return element("div", "title", element("div", "", element("h2", "", ref.name), element("small", "", place)), close);
}

/**
 * @param {string} name
 * @param {HTMLElement | string | false | undefined} value
 */
const fact = (name, value) => (value ? [element("dt", "", name), element("dd", "", value)] : []);

/**
 * @param {string} heading
 * @param {HTMLElement} list
 */
const section = (heading, list) => list.hasChildNodes() && element("section", "", element("h3", "", heading), list);

/**
 * A link to an object, or its name alone if it does not exist.
 * @param {ObjectRef} ref
 * @param {string} place tells two links to one object apart
 */
function link(ref, place) {
  if (!ref.uid) return element("span", "", nameOf(ref));
  const anchor = element("a", "", nameOf(ref));
  anchor.href = addressOf(ref);
  anchor.dataset.key = `${place} ${keyOf(ref)}`;
  return anchor;
}

/** @param {Cause} cause */
function causeItem(cause) {
  const phase = phaseOf(cause.phase);
  return element("li", `cause ${phase.name.toLowerCase()}`,
    element("div", "node", badge(phase), link(cause.ref ?? {}, "cause"), cause.node && element("small", "", `on ${cause.node}`)),
    words(cause));
}

/** @param {Transition} transition */
function transitionItem({ time, fromPhase, toPhase, fromState, toState, cause }) {
  return element("li", "",
    element("span", "muted", age(time), " ago"),
    element("span", "node", fromPhase && badge(phaseOf(fromPhase)), "→", badge(phaseOf(toPhase)),
      fromState !== toState && toState, cause && element("small", "", cause.reason)));
}
