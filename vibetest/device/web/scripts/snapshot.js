// The page as `screen/read_web.py` reads it, with the frames that are still to be read.

const LOADING_MS = 10000; // Past this, one slow picture or tracker doesn't keep a page busy.

// Drop what isn't drawn and what only wraps, and give an element its one run of text.
function simplify({ nodes, unseen }) {
  const covering = new Set(nodes.flatMap((node) => [node.cover, ...(node.covers ?? [])]));
  const kept = new Map(nodes.map((node) => [node, []]));
  for (const node of nodes) node.parent = node.sentence ?? node.parent;
  const parts = nodes.filter((node) => node.sentence);
  for (const node of [...parts, ...nodes.filter((node) => !node.sentence).reverse()]) {
    const children = kept.get(node).reverse();
    const [only] = children;
    const isBox = node.role === "group" || node.role === "item" || node.role === "list";
    const needed = covering.has(node) || node.scrolls?.length || node.frame || !node.parent;
    const named = node.id || node.label || node.clickable || node.text;
    const folds = node.role === "group" ? named : !["list", "dialog", "image"].includes(node.role);
    node.children = children;
    if (
      folds &&
      !needed &&
      node.drawn &&
      children.length === 1 &&
      only.lines &&
      only.cover === node.cover
    ) {
      const { text, struck, looks } = only;
      Object.assign(node, { text, struck, looks, children: only.children });
    }
    if (node.role === "group" && node.text) node.role = "text";
    if (node.clickable && !node.label && node.el.localName !== "input" && !hasWords(node)) {
      node.label = tidy(contentName(node.el, null, unseen));
    }
    const empty = !node.children.length && !node.text;
    const idle =
      node.drawn === false ||
      (node.role === "toast" && empty) ||
      (isBox && !named && (empty || (node.role === "group" && children.length === 1)));
    node.idle = idle && !needed;
    kept.get(node.parent)?.push(...(node.idle ? node.children.toReversed() : [node]));
  }
}

const hasWords = (node) => WORD.test(node.text ?? "") || node.children.some(hasWords);

function kindOf(el) {
  if (el.localName === "input") return `input:${el.type}`;
  const hasMenu = el.localName === "select" && getComputedStyle(el).appearance !== "base-select";
  return hasMenu && matches(el, ":is(:open)") ? "select:open" : el.localName;
}

// A text in two weights or colours, as a label and its value often are, is a `#pair`.
function textKindOf(node) {
  if (node.struck) return "s";
  const term = node.lines && node.el.closest("th, dt")?.localName;
  if (!term && node.role === "text" && node.looks?.length === 2) return "#pair";
  return term ?? (node.lines && "#text");
}

// The sides of its table cell. Words that are aligned differently needn't lie under one another.
function columnOf(el, origin) {
  const cell = el.closest("td, th, [role=cell], [role=gridcell], [role=columnheader]");
  const box = cell && boxOf(cell);
  return box && [box[0], box[2]].map((edge) => Math.round(edge - origin[0]));
}

function written(node, indexOf, origin) {
  const subject = node.subject ?? node.el;
  const fields = {
    role: node.role,
    rect: node.rect.map((edge, side) => Math.round(edge - origin[side % 2])),
    text: node.text,
    label: node.label,
    hint: node.hint,
    id: node.id,
    kind: textKindOf(node) ?? kindOf(subject),
    handle: node.lines ? "" : handleOf(subject),
    clickable: node.clickable,
    selected: node.selected,
    focused: node.focused,
    masked: node.masked,
    scrolls: node.scrolls?.length && node.scrolls,
    options: node.options,
    column: columnOf(node.el, origin),
  };
  return {
    parent: indexOf.get(node.parent),
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value)),
    enabled: node.enabled ? undefined : false,
    checked: node.checked,
    covered_by: indexOf.get(node.cover),
  };
}

function snapshot() {
  const origin = viewport();
  const indexOf = new Map();
  if (document.documentElement) {
    const first = new Walk();
    const unseen = unseenIn(first);
    const walk = unseen.size ? new Walk(unseen) : first;
    markCovers(walk);
    simplify(walk);
    const number = (node, parent) => {
      indexOf.set(Object.assign(node, { parent }), indexOf.size);
      for (const child of node.children) number(child, node);
    };
    number(walk.nodes[0]);
  }
  const listed = [...indexOf.keys()];
  const page = {
    web: 1,
    url: location.href.slice(0, 2000),
    size: [Math.round(origin[2] - origin[0]), Math.round(origin[3] - origin[1])],
    busy: document.readyState !== "complete" && performance.now() < LOADING_MS,
    nodes: listed.map((node) => written(node, indexOf, origin)),
  };
  const frames = listed
    .filter((node) => node.frame)
    .map((node) => ({
      element: node.el,
      index: indexOf.get(node),
      corner: node.inner.corner.map((edge, axis) => edge - origin[axis]),
      scale: node.inner.scale,
      covers: [...(node.covers ?? [])].map((cover) => indexOf.get(cover)),
    }));
  const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
  return { page: JSON.stringify(page, wellFormed), frames };
}
