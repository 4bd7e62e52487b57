// Rectangles are [left, top, right, bottom]. A `space` is where an element is laid out: the node
// that holds it, all that scrolling could bring into sight (`reach`) and what shows now (`view`).

const rectOf = (box) => [box.left, box.top, box.right, box.bottom];
const boxOf = (el) => rectOf(el.getBoundingClientRect());
const centreOf = (r) => [(r[0] + r[2]) / 2, (r[1] + r[3]) / 2];
const thickness = (r) => Math.min(r[2] - r[0], r[3] - r[1]);
const holds = (r, [x, y]) => r[0] <= x && x < r[2] && r[1] <= y && y < r[3];
const meet = (a, b) => a.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, b[side]));
const join = (a, b) => a.map((edge, side) => (side < 2 ? Math.min : Math.max)(edge, b[side]));
const encloses = (outer, inner) => meet(outer, inner).every((edge, side) => edge === inner[side]);
const NOWHERE = [0, 0, 0, 0];
const THINNEST = 1.5; // Text for screen readers hides in boxes of one pixel.

function viewport() {
  if (window !== top) return [0, 0, innerWidth, innerHeight];
  const { offsetLeft, offsetTop, width, height } = visualViewport;
  return [offsetLeft, offsetTop, offsetLeft + width, offsetTop + height];
}

const clipped = (space, rect) => ({
  ...space,
  reach: meet(space.reach, rect),
  view: meet(space.view, rect),
});

// What `clip` and `clip-path` leave of a box, or null where they cut nothing.
function maskOf(style, box) {
  const [left, top, right, bottom] = box;
  if (style.clip.startsWith("rect") && /absolute|fixed/.test(style.position)) {
    const [t, r, b, l] = style.clip.slice(5).split(",").map(parseFloat);
    const far = (start, offset, end) => (Number.isNaN(offset) ? end : start + offset);
    return [left + (l || 0), top + (t || 0), far(left, r, right), far(top, b, bottom)];
  }
  if (/^(circle|ellipse)\(0(px|%)|^polygon\((0(px|%)[, ]*)+\)/.test(style.clipPath)) return NOWHERE;
  const inset = /^inset\(([-\d.px% ]+?)( round.*)?\)/.exec(style.clipPath);
  if (!inset) return null;
  const [t, r = t, b = t, l = r] = inset[1].split(" ");
  const cut = (text, size) => parseFloat(text) * (text.endsWith("%") ? size / 100 : 1);
  const [width, height] = [right - left, bottom - top];
  return [
    left + cut(l, width),
    top + cut(t, height),
    right - cut(r, width),
    bottom - cut(b, height),
  ];
}

// The whole of what a scroller holds, where it lies now. Reversed content scrolls by negative offsets.
function contentOf(el, style, corner) {
  const reversed = (axis) => style.display.includes("flex") && style.flexDirection === axis;
  const start = (edge, offset, spare, backwards) => edge - offset - (backwards ? spare : 0);
  const leftwards = (style.direction === "rtl") !== reversed("row-reverse");
  const upwards = reversed("column-reverse");
  const left = start(corner[0], el.scrollLeft, el.scrollWidth - el.clientWidth, leftwards);
  const top = start(corner[1], el.scrollTop, el.scrollHeight - el.clientHeight, upwards);
  return [left, top, left + el.scrollWidth, top + el.scrollHeight];
}

// The space inside a box, and the ways that it can still be scrolled.
function overflowOf(space, port, content, overflows) {
  const [reach, view, scrolls] = [[...space.reach], [...space.view], []];
  ["left", "up", "right", "down"].forEach((way, side) => {
    const overflow = overflows[side % 2];
    if (overflow === "visible") return;
    const [inner, outwards] = side < 2 ? [Math.max, -1] : [Math.min, 1];
    const spare = /auto|scroll/.test(overflow) ? (content[side] - port[side]) * outwards : 0;
    if (spare > THINNEST) scrolls.push(way);
    reach[side] = inner(reach[side], port[side]) + Math.max(spare, 0) * outwards;
    view[side] = inner(view[side], port[side]);
  });
  if (thickness(meet(space.reach, port)) < THINNEST && !overflows.includes("visible")) {
    return { reach: NOWHERE, view: NOWHERE, scrolls: [] };
  }
  return { reach, view, scrolls };
}

const scaleOf = (el, box) => (el.offsetWidth ? (box[2] - box[0]) / el.offsetWidth : 1);

// How a box treats what overflows it, across and down. Null where it lets all of it show.
function overflowsOf(el, style) {
  if (el.localName === "svg" && !el.ownerSVGElement && style.overflow !== "visible")
    return ["clip", "clip"];
  if (/^(inline|table-row.*)$/.test(style.display)) return null;
  if (style.overflow !== "visible") return [style.overflowX, style.overflowY];
  const contained =
    /paint|strict|content/.test(style.contain) || style.contentVisibility === "auto";
  return contained ? ["clip", "clip"] : null;
}

function insideOf(el, style, box, space, overflows) {
  const scale = scaleOf(el, box);
  const corner = [box[0] + el.clientLeft, box[1] + el.clientTop];
  const zoom = (rect) => rect.map((edge, i) => box[i % 2] + (edge - box[i % 2]) * scale);
  const port = [...corner, corner[0] + el.clientWidth, corner[1] + el.clientHeight];
  const content = contentOf(el, style, corner);
  return overflowOf(space, zoom(port), zoom(content), overflows);
}

// The document scrolls by the root's overflow or, where that says nothing, by the body's.
function pageOverflow() {
  const root = document.documentElement;
  const plain = getComputedStyle(root).overflow === "visible";
  const source = (plain && document.body) || root;
  const style = getComputedStyle(source);
  const overflows = [style.overflowX, style.overflowY].map((o) => (o === "visible" ? "auto" : o));
  const scroller = document.scrollingElement ?? root;
  const content = contentOf(scroller, { direction: style.direction, display: "block" }, [0, 0]);
  const port = viewport();
  return { source, ...overflowOf({ reach: port, view: port }, port, content, overflows) };
}

const holdsFixed = (style) =>
  [style.transform, style.translate, style.scale, style.filter, style.backdropFilter].some(
    (value) => value !== "none",
  ) || /transform|paint|layout|strict|content/.test(style.willChange + style.contain);
