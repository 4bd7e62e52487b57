// One pass over the document, making a node for each box and each run of text that is drawn.

const UNREAD = new Set(
  "script style template noscript head option title defs symbol mask clipPath pattern marker".split(
    " ",
  ),
);
const isSealed = (el) => PICTURES.has(el.localName) || el.localName === "audio";

// It stands among words of its parent's, as a link in a sentence does.
function inSentence(el) {
  const wordy = (node) => node.nodeType === Node.TEXT_NODE && WORD.test(node.data);
  const parent = el.parentElement;
  if (!parent) return false;
  if ([el.previousSibling, el.nextSibling].some((node) => node && wordy(node))) return true;
  return matches(parent, "b, i, u, em, strong, small") && inSentence(parent);
}

const SUMMARY = ":scope > summary:first-of-type";
const isFolded = (el) =>
  el.localName === "details" &&
  !el.open &&
  getComputedStyle(el, "::details-content").contentVisibility !== "visible";

class Walk {
  nodes = [];
  nodeOf = new Map();
  ghosts = new Set(); // What is in view and lets touches through.
  veils = new Map(); // Each element's `::before` and `::after`, where they may draw a shape in view.
  focused = focusedElement();
  writer = new Writer((...parts) => this.add(...parts));

  constructor(unseen = new Set()) {
    this.unseen = unseen;
    const root = document.documentElement;
    const port = viewport();
    const whole = { reach: port, view: port, parts: [], enabled: true, opacity: 1 };
    this.window = { ...whole, node: this.add(root, "group", port, whole) };
    const { source, scrolls, reach, view } = pageOverflow();
    const node = Object.assign(this.add(root, "group", port, this.window), { scrolls });
    const page = { ...whole, node, scroller: node, reach, view };
    this.nodeOf.set(root, node);
    this.overflowSource = source;
    this.children(root, getComputedStyle(root), { ...page, absolute: page, fixed: this.window });
  }

  add(el, role, rect, space) {
    const node = { el, role, rect, parent: space.node, view: space.view, enabled: space.enabled };
    this.nodes.push(node);
    return node;
  }

  children(el, style, space) {
    if (style.contentVisibility === "hidden") return;
    this.pseudo(el, "::before", space);
    for (const child of isFolded(el) ? el.querySelectorAll(SUMMARY) : childrenOf(el)) {
      if (child.nodeType === Node.ELEMENT_NODE) this.element(child, space);
      else if (this.unseen.has(child)) this.writer.space();
      else if (child.nodeType === Node.TEXT_NODE) this.writer.text(child, style, space);
    }
    this.pseudo(el, "::after", space);
  }

  pseudo(el, which, space) {
    const style = getComputedStyle(el, which);
    if (style.content === "none") return;
    this.writer.generated(el, style, space);
    const placed = style.position !== "static" || style.zIndex !== "auto";
    if (!placed && !paintOf(style)) return;
    if (style.position !== "fixed" && thickness(meet(boxOf(el), this.window.view)) < 0) return;
    const [raised, ghost] = [placed && !(style.zIndex < 0), style.pointerEvents === "none"];
    this.veils.set(el, [...(this.veils.get(el) ?? []), { el, which, style, raised, ghost }]);
  }

  element(el, outer) {
    if (UNREAD.has(el.localName)) return;
    const style = getComputedStyle(el);
    if (style.display === "none") return;
    if (el.localName === "br") return this.writer.lineBreak();
    if (style.display === "contents") return this.children(el, style, outer);
    const box = boxOf(el);
    const space = this.spaceOf(el, style, box, outer);
    if (space.opacity <= FAINTEST) return;
    if (style.pointerEvents === "none" && thickness(meet(box, space.view)) > 0) this.ghosts.add(el);

    const input = el.localName === "label" ? inputBehind(el) : null;
    const subject = input ?? el;
    const announces =
      space.floating && /polite|assertive|toast|snackbar/i.test(`${el.ariaLive} ${el.classList}`);
    const role = roleOf(subject, style) ?? (announces ? "toast" : undefined);
    const clickable = takesTaps(subject, role, style);
    if (matches(subject, ":disabled:not(fieldset)")) space.enabled = false;
    const greyed = style.pointerEvents === "none" && style.opacity < 1;
    if (greyed && (role === "button" || role === "link")) space.enabled = false;
    const inline = style.display === "inline" && !isSealed(el);
    const notable = role || clickable || idOf(el) || el.ariaLabel || el.localName === "label";
    if (inline && !notable && !paintOf(style))
      return this.children(el, style, this.holding(style, space));

    const part = inline && (!role || role === "link") && el.localName !== "label" && inSentence(el);
    if (part && !notable) return this.children(el, style, space);
    const rect = meet(part || (inline && role === "link") ? widestLine(el) : box, space.reach);
    const node = this.add(el, role ?? "group", rect, space);
    this.nodeOf.set(el, node);
    node.drawn = style.visibility === "visible" && thickness(rect) >= THINNEST;
    node.id = idOf(subject);
    node.clickable = clickable;
    node.focused = subject === this.focused && el !== document.body;
    if (role || clickable || el.ariaLabel) Object.assign(node, stateOf(subject, role, style));
    if (input) Object.assign(node, { subject, text: undefined });
    if (el.ariaBusy === "true" && node.drawn) this.add(el, "spinner", rect, { ...space, node });
    if (part) return this.children(el, style, { ...space, parts: [...space.parts, node] });
    this.box(node, style, box, space, notable || paintOf(style));
  }

  box(node, style, box, space, apart) {
    const { el } = node;
    const edge = () => {
      if (apart || style.display === "table-cell") this.writer.end();
      else if (!style.display.startsWith("inline")) this.writer.blockEdge();
    };
    edge();
    node.frame = node.drawn && isFrame(el);
    if (node.frame) node.inner = innerBox(el, style, box);
    if (el.localName === "select" && node.drawn) this.options(node, style, box, space);
    if (node.text === undefined && !isSealed(el)) {
      let inside = { ...space, node };
      const overflows = el !== this.overflowSource && overflowsOf(el, style);
      if (overflows) {
        const { scrolls, reach, view } = insideOf(el, style, box, space, overflows);
        inside = { ...inside, reach, view, scroller: scrolls.length ? node : space.scroller };
        node.scrolls = scrolls;
      }
      this.children(el, style, this.holding(style, inside));
    }
    edge();
  }

  // A select that is drawn as a list has boxes for its options. One with a menu has none.
  options(node, style, box, space) {
    const { el } = node;
    if (!el.multiple && el.size < 2) return;
    const { scrolls, reach, view } = insideOf(el, style, box, space, ["clip", "auto"]);
    node.scrolls = scrolls;
    for (const option of el.options) {
      const rect = meet(boxOf(option), reach);
      if (thickness(rect) < THINNEST) continue;
      const inside = { node, view, enabled: space.enabled && isOffered(option) };
      const state = { text: option.label, selected: option.selected, clickable: true };
      Object.assign(this.add(option, "item", rect, inside), state);
    }
  }

  // A positioned element is laid out in its containing block, past the clips and scrollers between.
  spaceOf(el, style, box, outer) {
    const onTop = style.overlay === "auto";
    const block = onTop
      ? this.window
      : { absolute: outer.absolute, fixed: outer.fixed }[style.position];
    let space = { ...outer };
    if (block) {
      const { reach, view, scroller } = block;
      space = { ...space, reach, view, scroller, parts: [] };
      if (scroller !== outer.scroller) space.node = block.node;
      if (block === this.window) space.floating = true;
    }
    if (onTop) space.fixed = this.window;
    if (!(Number(style.opacity) <= FAINTEST && isGlass(el, style))) space.opacity *= style.opacity;
    space.opacity *= clarityOf(el, style);
    if (el.ariaDisabled === "true" || el.inert) space.enabled = false;
    else if (onTop) space.enabled = true;
    const mask = maskOf(style, box);
    if (!mask && style.clipPath !== "none") space.shape = el;
    if (!mask) return space;
    return {
      ...clipped(space, mask),
      absolute: clipped(space.absolute, mask),
      fixed: clipped(space.fixed, mask),
    };
  }

  holding(style, space) {
    if (holdsFixed(style)) return { ...space, absolute: space, fixed: space };
    return style.position === "static" ? space : { ...space, absolute: space };
  }
}

// The middle of a wrapped link's bounding box may be on other words.
function widestLine(el) {
  const lines = [...el.getClientRects()].sort((a, b) => b.width * b.height - a.width * a.height);
  const pictured = el.firstElementChild && !el.innerText?.trim();
  const line = lines.length ? rectOf(lines[0]) : NOWHERE;
  return pictured && thickness(line) < THINNEST ? boxOf(el.firstElementChild) : line;
}

// Where a frame's page begins, and the size at which it is drawn.
function innerBox(frame, style, box) {
  const scale = scaleOf(frame, box);
  const left = box[0] + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale;
  const top = box[1] + (frame.clientTop + parseFloat(style.paddingTop)) * scale;
  return { corner: [left, top], scale };
}
