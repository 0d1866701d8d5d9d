// A notebook runs this once for each view that it shows.
document.querySelectorAll(".sd-view:not(.sd-live)").forEach((view) => {
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const control = (name) => view.querySelector(`[name="${name}"]`);
  const relationAt = new Map(); // for each element that can be pointed at, its relations
  const relations = all(view, ".sd-document").flatMap(read);
  const card = view.appendChild(Object.assign(document.createElement("div"), { hidden: true }));
  let lit = null;

  function read(article) {
    const found = all(article, ".sd-row").map((row) => ({
      row,
      type: row.dataset.type,
      senses: new Set(row.dataset.senses.split("|").flatMap(withAncestors)),
      score: Number(row.dataset.score),
      connective: [],
      arg1: [],
      arg2: [],
    }));
    for (const element of all(article, "[data-relation]")) {
      const relation = found[element.dataset.relation];
      relationAt.set(element, [relation]);
      if (element === relation.row) continue;
      relation.mark = element;
      element.setAttribute("aria-label", element.title);
      element.removeAttribute("title"); // the card says more
    }
    for (const part of ["connective", "arg1", "arg2"]) {
      for (const element of all(article, `[data-${part}]`)) {
        const owners = element.dataset[part].split(" ").map((number) => found[number]);
        owners.forEach((relation) => relation[part].push(element));
        if (part === "connective") relationAt.set(element, owners);
      }
    }
    return found;
  }

  // Cause+Belief is a Cause.
  function withAncestors(sense) {
    const levels = sense.split(".");
    const paths = levels.map((_, i) => levels.slice(0, i + 1).join("."));
    return [...paths, ...paths.map((path) => path.replace(/\+[^.]*/g, ""))];
  }

  function paint(relation, on) {
    relation.row.classList.toggle("sd-active", on);
    relation.mark.classList.toggle("sd-active", on);
    relation.connective.forEach((element) => element.classList.toggle("sd-signal", on));
    for (const [part, name] of [["arg1", "Arg1"], ["arg2", "Arg2"]]) {
      relation[part].forEach((element, i, elements) => {
        element.classList.toggle(`sd-${part}`, on);
        let before = element.previousSibling;
        while (before?.classList?.contains("sd-mark")) before = before.previousSibling;
        if (on && (i === 0 || before !== elements[i - 1])) element.dataset.label = name;
        else if (!on) delete element.dataset.label;
      });
    }
  }

  function light(target) {
    const element = target?.closest?.("[data-relation], [data-connective]");
    const relation = relationAt.get(element)?.find((owner) => !owner.row.hidden);
    if (lit) paint(lit, false);
    lit = relation;
    card.hidden = !relation;
    if (!relation) return false;
    paint(relation, true);
    card.className = relation.row.className.replace("sd-row", "sd-card");
    card.replaceChildren(...relation.row.cloneNode(true).childNodes);
    // The card lies in the margin, so that it covers no text, and stays within the window.
    const [pointed, frame] = [element.getBoundingClientRect(), view.getBoundingClientRect()];
    const floor = Math.min(window.innerHeight, frame.bottom) - card.offsetHeight - 8;
    const top = Math.max(Math.min(pointed.top - 12, floor), frame.top);
    card.style.setProperty("--top", `${top - frame.top}px`);
    return true;
  }

  function filter() {
    const [type, sense, score] = ["type", "sense", "score"].map((name) => control(name).value);
    for (const relation of relations) {
      const wanted = (!type || relation.type === type) && (!sense || relation.senses.has(sense));
      relation.row.hidden = relation.mark.hidden = !(wanted && relation.score >= Number(score));
    }
    for (const element of all(view, "[data-connective]")) {
      const shown = relationAt.get(element).find((relation) => !relation.row.hidden);
      element.className = shown ? shown.mark.className.replace("sd-mark", "sd-connective") : "sd-connective sd-muted";
    }
    const count = relations.filter((relation) => !relation.row.hidden).length;
    view.querySelector(".sd-shown").textContent = `${count} of ${relations.length} shown`;
    view.querySelector("output").value = Number(score).toFixed(2);
  }

  function offer(name, values) {
    [...new Set(values)].sort().forEach((value) => control(name).add(new Option(value, value)));
  }

  offer("type", relations.map((relation) => relation.type));
  offer("sense", relations.flatMap((relation) => [...relation.senses]));
  view.addEventListener("input", () => { light(null); filter(); });
  // Away from any relation, the one that was clicked or tabbed to comes back.
  view.addEventListener("mouseover", (event) => light(event.target) || light(document.activeElement));
  view.addEventListener("mouseleave", () => light(document.activeElement));
  view.addEventListener("focusin", (event) => light(event.target));
  view.addEventListener("focusout", () => light(null));
  view.addEventListener("click", (event) => light(event.target) && lit.mark.focus());
  view.addEventListener("keydown", (event) => event.key === "Escape" && light(null));
  view.classList.add("sd-live");
  filter();
});
