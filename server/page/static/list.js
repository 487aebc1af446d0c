import { age, byId, element, input, keepingFocus, plural, setText } from "./dom.js";
import { addressOf, badge, keyOf, nameOf, phaseOf, phases, staleTag, words } from "./health.js";

/** Only this many rows are drawn at a time, which keeps any number of owners quick. */
const pageSize = 100;

/** An owner, with what sorting and searching need worked out once. A change replaces it. */
export class Owner {
  /** @param {Health} health */
  constructor(health) {
    const { cluster, namespace, kind, name } = health.ref;
    this.health = health;
    this.phase = phaseOf(health.phase);
    this.sortKey = `${this.phase.order} ${cluster ?? ""} ${namespace ?? ""} ${name} ${kind}`;
    /** @type {string | undefined} */
    this.text = undefined;
  }

  /** @param {string[]} terms */
  matches(terms) {
    if (terms.length === 0) return true;
    const { ref, own, causes = [] } = this.health;
    const text = (this.text ??= [
      ref.cluster, `${ref.namespace ?? ""}/${ref.name}`, nameOf(ref), this.phase.name, own?.state,
      ...causes.flatMap((cause) => [nameOf(cause.ref), cause.reason, cause.message, cause.node]),
    ].join(" ").toLowerCase());
    return terms.every((term) => text.includes(term));
  }
}

/** The counts by phase and the list of owners. */
export class List {
  /** @type {Map<string, Owner> | undefined} undefined until the first snapshot */
  owners;
  /** The address of the object whose details are open. */
  selected = "";
  #limit = pageSize;
  /** @type {Set<string>} */
  #wanted = new Set();
  /** @type {Map<Owner, HTMLLIElement>} */
  #rows = new Map();
  #manyClusters = false;
  #chips = phases.map((phase) => this.#chip(phase));

  constructor() {
    byId("phases").append(...this.#chips.map((chip) => chip.button));
    byId("search").addEventListener("input", () => this.#refilter());
    byId("more").addEventListener("click", () => {
      const shown = this.#limit;
      this.#limit += pageSize;
      this.draw();
      byId("owners").children[shown]?.querySelector("a")?.focus();
    });
  }

  /** @param {typeof phases[number]} phase */
  #chip(phase) {
    const count = element("span", "count", "–");
    const button = element("button", `chip ${phase.name.toLowerCase()}`, count, badge(phase));
    button.ariaPressed = "false";
    button.addEventListener("click", () => {
      if (!this.#wanted.delete(phase.name)) this.#wanted.add(phase.name);
      button.ariaPressed = String(this.#wanted.has(phase.name));
      this.#refilter();
    });
    return { button, count };
  }

  #refilter() {
    this.#limit = pageSize;
    this.draw();
    byId("list").scrollTop = 0;
  }

  draw() {
    if (!this.owners) return;
    const terms = input("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const counts = phases.map(() => 0);
    const clusters = new Set();
    const matching = [];
    let unwell = 0;
    for (const owner of this.owners.values()) {
      clusters.add(owner.health.ref.cluster);
      if (owner.phase.order < 2) unwell++;
      if (!owner.matches(terms)) continue;
      counts[owner.phase.order]++;
      if (this.#wanted.size === 0 || this.#wanted.has(owner.phase.name)) matching.push(owner);
    }
    if (this.#manyClusters !== clusters.size > 1) this.#rows.clear();
    this.#manyClusters = clusters.size > 1;
    matching.sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1));
    this.#drawRows(matching.slice(0, this.#limit));

    this.#chips.forEach(({ button, count }, order) => {
      setText(count, counts[order].toLocaleString("en"));
      button.classList.toggle("zero", counts[order] === 0);
    });
    const total = plural(this.owners.size, "owner");
    setText(byId("total"), matching.length === this.owners.size ? total : `${matching.length.toLocaleString("en")} of ${total}`);
    byId("empty").hidden = matching.length > 0;
    setText(byId("empty"), this.owners.size > 0 ? "No owner matches." : "There are no owners to show.");
    byId("more").hidden = matching.length <= this.#limit;
    setText(byId("more"), `Show more (${(matching.length - this.#limit).toLocaleString("en")} left)`);
    document.title = unwell > 0 ? `(${unwell}) kubevitals` : "kubevitals";
  }

  /**
   * Touches only the rows that changed, so that a click or a selection survives an update.
   * @param {Owner[]} shown
   */
  #drawRows(shown) {
    const list = byId("owners");
    this.#rows = new Map(shown.map((owner) => [owner, this.#rows.get(owner) ?? this.#row(owner)]));
    /** @type {Set<Element>} */
    const rows = new Set(this.#rows.values());
    keepingFocus(list, () => {
      for (const row of Array.from(list.children)) if (!rows.has(row)) row.remove();
      let next = list.firstElementChild;
      for (const row of rows) {
        if (row === next) next = row.nextElementSibling;
        else list.insertBefore(row, next);
        const link = row.children[0];
        link.ariaCurrent = link.getAttribute("href") === this.selected ? "true" : null;
      }
    });
  }

  /** @param {Owner} owner */
  #row({ health, phase }) {
    const { ref } = health;
    const cause = health.causes?.[0];
    const place = [ref.kind, ref.namespace, this.#manyClusters && ref.cluster].filter(Boolean).join(" · ");
    const link = element("a", "row",
      element("span", "", badge(phase), staleTag(health)),
      element("span", "lines", element("b", "name", ref.name), element("small", "", place)),
      cause
        ? element("span", "lines", words(cause), cause.ref?.uid !== ref.uid && element("small", "", nameOf(cause.ref)))
        : element("span", "lines", element("small", "", health.own?.state)),
      age(health.since));
    link.href = addressOf(ref);
    link.dataset.key = keyOf(ref);
    return element("li", "", link);
  }
}
