// What lies over an element, by hit testing. Anything in the way covers a control, since it takes
// the touch. Only something painted covers text.

const PICTURES = new Set(["img", "canvas", "video", "iframe", "embed", "object"]);

const paintOf = (style) =>
  style.backgroundImage !== "none" || style.backdropFilter !== "none"
    ? 1
    : alphaOf(style.backgroundColor);

// How much of what is beneath it an element hides at a point, from 0 to 1.
function paintAt(el, point, beneath) {
  if (!el.checkVisibility({ opacityProperty: true })) return 0;
  const style = getComputedStyle(el);
  const veils = ["::before", "::after"]
    .map((which) => getComputedStyle(el, which))
    .filter((veil) => veil.content !== "none" && /absolute|fixed/.test(veil.position));
  const paints = veils.map((veil) => paintOf(veil) * veil.opacity);
  if (el.matches(":modal")) paints.push(1);
  if (holds(boxOf(el), point) && !within(beneath, el)) {
    paints.push(PICTURES.has(el.localName) ? 1 : paintOf(style));
  }
  return Math.max(0, ...paints) * style.opacity;
}

// The elements at a point, topmost first, with shadow roots opened.
function stackAt(point, root = document) {
  return root.elementsFromPoint(...point).flatMap((el) => {
    if (root !== document && el.getRootNode() !== root) return [];
    return shadowOf(el) ? [...stackAt(point, shadowOf(el)), el] : [el];
  });
}

// Hit testing passes through `pointer-events: none`. An animation lifts that, unseen by the page.
function withSolid(ghosts, work) {
  const solid = { pointerEvents: ["auto", "auto"] };
  const animations = [...ghosts].map((el) => el.animate(solid, 60000));
  try {
    work();
  } finally {
    for (const animation of animations) animation.cancel();
  }
}

function coverAt(point, el, byTouch, ghosts) {
  const own = [el, ...(el.labels ?? []), el.control].filter(Boolean);
  const isOwn = (hit) => own.some((part) => within(hit, part));
  if (isOwn(document.elementFromPoint(...point))) return undefined;
  const stack = stackAt(point);
  const mine = stack.findIndex(isOwn);
  const above = mine >= 0 ? stack.slice(0, mine) : stack.filter((hit) => !within(el, hit));
  return above.find((hit) => {
    if (ghosts.has(hit)) return paintAt(hit, point, el) > 0.9;
    return (byTouch && !within(el, hit)) || paintAt(hit, point, el) > 0.1;
  });
}

// An element's own child can be painted over its text. A tint, such as a ripple, leaves it legible.
function childOver({ point, el }) {
  if (!el.firstElementChild) return undefined;
  const stack = stackAt(point);
  const above = stack.slice(0, Math.max(stack.indexOf(el), 0));
  return above.find((hit) => within(hit, el) && paintAt(hit, point, el) > 0.9);
}

// Whether text is the very colour of the plain surface behind it.
function blendsIn({ line, el }) {
  const { webkitTextFillColor: ink, textShadow, webkitTextStrokeWidth } = getComputedStyle(el);
  let holder = el;
  while (holder && !paintOf(getComputedStyle(holder))) holder = parentOf(holder);
  const isLight = !getComputedStyle(document.documentElement).colorScheme.includes("dark");
  const canvas = isLight && window === top ? "rgb(255, 255, 255)" : "";
  const surface = holder && getComputedStyle(holder);
  if (ink !== (surface ? surface.backgroundColor : canvas) || alphaOf(ink) < 1) return false;
  if (textShadow !== "none" || parseFloat(webkitTextStrokeWidth) || el.ownerSVGElement)
    return false;
  const stack = stackAt(centreOf(line));
  const between = holder ? stack.slice(0, stack.indexOf(holder) + 1) : stack;
  return stack.includes(holder ?? el) && between.every((hit) => isPlain(hit, hit === holder));
}

function isPlain(el, isSurface) {
  const style = getComputedStyle(el);
  const drawn = (which) => getComputedStyle(el, which).content !== "none";
  const effects = [style.backgroundImage, style.filter, style.backdropFilter];
  return (
    el instanceof HTMLElement &&
    !PICTURES.has(el.localName) &&
    (isSurface || !alphaOf(style.backgroundColor)) &&
    effects.every((effect) => effect === "none") &&
    style.mixBlendMode === "normal" &&
    !style.boxShadow.includes("inset") &&
    !["::before", "::after"].some(drawn)
  );
}

// Where a person would aim: the middle of what shows, and for wrapped text of its middle line.
function aimOf(node) {
  const lines = node.lines?.length ? node.lines : [{ line: node.rect, el: node.el }];
  const shown = lines
    .map(({ line, el }) => ({ line: meet(line, node.view), el }))
    .filter(({ line }) => thickness(line) >= 1);
  const middle = shown[shown.length >> 1];
  return middle && { point: centreOf(middle.line), el: middle.el };
}

function gridOver(rect, columns, rows) {
  const spread = (from, to, count) =>
    Array.from({ length: count }, (_, i) => from + ((to - from) * (i + 0.5)) / count);
  return spread(rect[0], rect[2], columns).flatMap((x) =>
    spread(rect[1], rect[3], rows).map((y) => [x, y]),
  );
}

function markCovers(nodes, nodeOf, ghosts) {
  const nearest = (el) => el && (nodeOf.get(el) ?? nearest(parentOf(el)));
  const shown = (node) => meet(node.rect, node.view);
  for (const node of nodes.filter((node) => node.scrolls?.length && thickness(shown(node)) >= 1)) {
    const hits = gridOver(shown(node), 3, 3).map((point) => nearest(stackAt(point)[0]));
    const over = (hit) => hit && !isUnder(hit, node) && !isUnder(node, hit);
    if (hits.every(over)) node.cover = hits[4];
  }
  withSolid(ghosts, () => {
    for (const node of nodes) {
      const aim = aimOf(node);
      if (aim && node.frame) {
        const [left, top, right, bottom] = shown(node);
        const points = gridOver(
          shown(node),
          Math.ceil((right - left) / 24),
          Math.ceil((bottom - top) / 24),
        );
        const covers = points.map((point) => nearest(coverAt(point, node.el, true, ghosts)));
        node.covers = [...new Set(covers.filter(Boolean))];
      } else if (aim && !node.scrolls?.length && (node.role !== "group" || node.clickable)) {
        const byTouch = node.clickable && node.enabled && node.role !== "field";
        const cover = coverAt(aim.point, aim.el, byTouch, ghosts);
        node.cover = nearest(cover ?? (node.lines?.length ? childOver(aim) : undefined));
        if (node.lines?.length && !node.cover && node.lines.every(blendsIn)) node.drawn = false;
      }
    }
  });
}
