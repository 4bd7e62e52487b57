// One pass over the document, making a node for each box and each run of text that is drawn.

const UNREAD = new Set([
  "script",
  "style",
  "template",
  "noscript",
  "head",
  "option",
  "defs",
  "title",
]);
const OPAQUE = new Set(["img", "canvas", "video", "iframe", "frame", "object", "embed", "audio"]);

// It stands among words of its parent's, as a link in a sentence does.
function inSentence(el) {
  const wordy = (node) => node.nodeType === Node.TEXT_NODE && WORD.test(node.data);
  const parent = el.parentElement;
  if (!parent) return false;
  if ([el.previousSibling, el.nextSibling].some((node) => node && wordy(node))) return true;
  return parent.matches("b, i, u, em, strong, small") && inSentence(parent);
}

// How much of it comes through its filter and its turning, from 0 to 1.
function clarityOf(el, style) {
  const amount = (name) => Number(new RegExp(`${name}\\(([\\d.]+)`).exec(style.filter)?.[1]);
  if (style.backfaceVisibility === "hidden" && facesAway(el)) return 0;
  if (style.filter === "none") return 1;
  if (amount("blur") > parseFloat(style.fontSize) / 4 && el.textContent.trim()) return 0;
  return amount("opacity") >= 0 ? amount("opacity") : 1;
}

// The back of a card that flips turns with the card.
function facesAway(el) {
  let turn = new DOMMatrix(getComputedStyle(el).transform);
  for (let up = parentOf(el); up; up = parentOf(up)) {
    const style = getComputedStyle(up);
    if (style.transformStyle !== "preserve-3d") break;
    turn = new DOMMatrix(style.transform).multiply(turn);
  }
  return turn.m33 < 0;
}

class Walk {
  nodes = [];
  nodeOf = new Map();
  ghosts = new Set();
  focused = focusedElement();
  writer = new Writer((...parts) => this.add(...parts));

  constructor() {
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
    const folded = el.localName === "details" && !el.open;
    this.writer.generated(el, "::before", space);
    for (const child of folded ? el.querySelectorAll(":scope > summary") : childrenOf(el)) {
      if (child.nodeType === Node.TEXT_NODE) this.writer.text(child, style, space);
      else if (child.nodeType === Node.ELEMENT_NODE) this.element(child, space);
    }
    this.writer.generated(el, "::after", space);
  }

  element(el, outer) {
    if (UNREAD.has(el.localName)) return;
    const style = getComputedStyle(el);
    if (style.display === "none") return;
    if (el.localName === "br") return this.writer.lineBreak();
    if (style.display === "contents") return this.children(el, style, outer);
    const box = boxOf(el);
    const space = this.spaceOf(el, style, box, outer);
    if (space.opacity <= 0.05) return;
    if (style.pointerEvents === "none" && thickness(meet(box, space.view)) > 0) this.ghosts.add(el);

    const input = el.localName === "label" ? inputBehind(el) : null;
    const subject = input ?? el;
    const announces =
      space.floating && /polite|assertive|toast|snackbar/i.test(`${el.ariaLive} ${el.classList}`);
    const role = roleOf(subject, style) ?? (announces ? "toast" : undefined);
    const clickable = takesTaps(subject, role, style);
    if (subject.matches(":disabled:not(fieldset)")) space.enabled = false;
    const greyed = style.pointerEvents === "none" && style.opacity < 1;
    if (greyed && (role === "button" || role === "link")) space.enabled = false;
    const inline = style.display === "inline" && !OPAQUE.has(el.localName);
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
    node.frame = node.drawn && (el.localName === "iframe" || el.localName === "frame");
    if (node.frame) node.inner = innerCorner(el, style, box);
    if (node.text === undefined && !OPAQUE.has(el.localName)) {
      let inside = { ...space, node };
      const clips = style.overflow !== "visible" && !/^(inline|table-row.*)$/.test(style.display);
      if (clips && el !== this.overflowSource) {
        const { scrolls, reach, view } = insideOf(el, style, box, space);
        inside = { ...inside, reach, view, scroller: scrolls.length ? node : space.scroller };
        node.scrolls = scrolls;
      }
      this.children(el, style, this.holding(style, inside));
    }
    edge();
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
    if (!(Number(style.opacity) <= 0.05 && isGlass(el, style))) space.opacity *= style.opacity;
    space.opacity *= clarityOf(el, style);
    if (el.ariaDisabled === "true" || el.inert) space.enabled = false;
    else if (onTop) space.enabled = true;
    const mask = maskOf(style, box);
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

const innerCorner = (frame, style, box) => [
  box[0] + frame.clientLeft + parseFloat(style.paddingLeft),
  box[1] + frame.clientTop + parseFloat(style.paddingTop),
];
