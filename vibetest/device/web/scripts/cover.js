// What lies over an element. Anything in the way covers a control, since it takes the touch. Only
// paint covers text: a scrim that takes touches, or anything else that is all but opaque.
//
// An `aim` is a point on a node, with the element that is there. A `coat` is a box or a veil that
// is drawn over it, and a `veil` is an element's `::before` or `::after`.

const SCRIM = 0.1;
const OPAQUE = 0.9;
const FRAME_GRID = 24; // Pixels between the points at which a frame is tried.

const shownOf = (node) => meet(node.rect, node.view);

// Where a person would aim: the middle of what shows, and for wrapped text of its middle line.
function aimsOf(node) {
  const { el, role } = node;
  const shown = (node.lines?.length ? node.lines : [{ line: node.rect, el }])
    .map(({ line, el }) => ({ line: meet(line, node.view), el }))
    .filter(({ line }) => thickness(line) >= 1);
  const middle = shown[shown.length >> 1];
  if (!middle || node.scrolls?.length) return [];
  if (node.frame) {
    const count = (axis) => Math.ceil((middle.line[axis + 2] - middle.line[axis]) / FRAME_GRID);
    const points = gridOver(middle.line, count(0), count(1));
    return points.map((point) => ({ node, el, point, byTouch: true }));
  }
  if (role === "group" && !node.clickable) return [];
  const byTouch = node.clickable && node.enabled && role !== "field";
  return [{ node, el: middle.el, point: centreOf(middle.line), byTouch }];
}

// The elements above it. A control's parts and labels are its own, but a child can hide its text.
function hitsOver({ node, el, point }) {
  if (document.elementFromPoint(...point) === el) return [];
  const own = [el, ...labelsOf(el), el.localName === "label" && el.control].filter(Boolean);
  const isOwn = (hit) => own.some((part) => within(hit, part));
  const stack = stackAt(point);
  const mine = stack.findIndex(isOwn);
  if (mine < 0) return stack.filter((hit) => !within(el, hit));
  const parts = node.lines ? stack.slice(mine, Math.max(stack.indexOf(el), 0)) : [];
  return [...stack.slice(0, mine), ...parts.filter((hit) => el.contains(hit))];
}

// An ancestor is listed above for the sake of its veils. Its box is above only what sinks below it.
function isBoxOver(hit, { el, point }) {
  if (!holds(boxOf(hit), point)) return false;
  if (!within(el, hit)) return true;
  const sunk = lineageOf(el, hit).some((up) => getComputedStyle(up).zIndex < 0);
  const stack = sunk && !within(document.body, hit) ? stackAt(point) : [];
  return stack.lastIndexOf(hit) < stack.indexOf(el);
}

// A veil has no box to measure, so it is tried for a hit while the rest of its element is hollow.
function addVeils(aims, veils, which) {
  const trials = aims.flatMap((aim) =>
    [...aim.hits, ...(aim.node.lines ? [aim.el] : [])]
      .flatMap((owner) => veils.get(owner) ?? [])
      .filter((veil) => veil.which === which && veil.raised && paintOf(veil.style))
      .map((veil) => ({ aim, veil })),
  );
  const owners = [...new Set(trials.map(({ veil }) => veil.el))];
  const changes = [
    ...trials.map(({ aim }) => [aim.el, SOLID]),
    ...owners.map((el) => [el, HOLLOW]),
    ...owners.flatMap((el) => PSEUDOS.map((one) => [el, one === which ? SOLID : HOLLOW, one])),
  ];
  withStyles(changes, () => {
    for (const { aim, veil } of trials) {
      const first = stackAt(aim.point).find((hit) => hit === veil.el || hit === aim.el);
      if (first === veil.el) aim.coats.push({ ...veil, opacity: veil.style.opacity });
    }
  });
}

// How much a coat hides of what is at an aim, at the least and at the most.
function strengthOf({ el, which, style, ghost, opacity = 1 }, aim) {
  const shared = lineageOf(el).find((up) => within(aim.el, up));
  for (const up of lineageOf(el, shared)) opacity *= getComputedStyle(up).opacity;
  // A canvas or a pattern that lets touches through is confetti or a watermark, and mostly clear.
  const sheer = ghost && (el.localName === "canvas" || style.backgroundImage.includes("url("));
  if (sheer) return [alphaOf(style.backgroundColor) * opacity, opacity];
  if (!which && PICTURES.has(el.localName)) return [opacity, opacity];
  if (el instanceof SVGGeometryElement) return [fillOf(style) * opacity, fillOf(style) * opacity];
  return [densityOf(style) * opacity, paintOf(style) * opacity];
}

function paintOver(aim) {
  let light = 1;
  const hider = aim.coats.find((coat) => {
    const [least, most] = strengthOf(coat, aim);
    light *= 1 - least;
    return light < 1 - OPAQUE || (most > SCRIM && !coat.ghost && !within(coat.el, aim.el));
  });
  return aim.hits.find((hit) => matches(hit, ":modal") && !within(aim.el, hit)) ?? hider?.el;
}

function markCovers(walk) {
  const { nodes, nodeOf, ghosts, veils } = walk;
  const nearest = (el) => el && (nodeOf.get(el) ?? nearest(parentOf(el)));
  for (const node of nodes.filter((one) => one.scrolls?.length && thickness(shownOf(one)) >= 1)) {
    const hits = gridOver(shownOf(node), 3, 3).map((point) => nearest(stackAt(point)[0]));
    const over = (hit) => hit && !isUnder(hit, node) && !isUnder(node, hit);
    if (hits.every(over)) node.cover = hits[4];
  }
  const aims = nodes.flatMap(aimsOf);
  withSolid(walk, () => {
    for (const aim of aims) {
      aim.hits = hitsOver(aim);
      aim.coats = aim.hits
        .filter((hit) => isBoxOver(hit, aim))
        .map((el) => ({ el, style: getComputedStyle(el), ghost: ghosts.has(el) }));
    }
  });
  for (const which of PSEUDOS) addVeils(aims, veils, which);
  for (const aim of aims) {
    const { node, el, byTouch } = aim;
    const taker = byTouch && aim.hits.length && hitsOver(aim).find((hit) => !within(el, hit));
    const cover = nearest(taker || paintOver(aim));
    if (!node.frame) node.cover = cover;
    else if (cover) node.covers = (node.covers ?? new Set()).add(cover);
  }
}
