// Hit testing, which is the only way that a script can learn what is drawn over what.

const PSEUDOS = ["::before", "::after"];
const SOLID = { pointerEvents: ["auto", "auto"] };
const HOLLOW = { pointerEvents: ["none", "none"] };

// The elements at a point, topmost first, with shadow roots opened. A `::before` or an `::after`
// is listed as its element.
function stackAt(point, root = document) {
  return root.elementsFromPoint(...point).flatMap((el) => {
    if (root !== document && el.getRootNode() !== root) return [];
    return shadowOf(el) ? [...stackAt(point, shadowOf(el)), el] : [el];
  });
}

// An animation changes a style for the length of `work`, unseen by the page. Later changes win.
function withStyles(changes, work) {
  const animations = changes.map(([el, frames, pseudoElement]) =>
    el.animate(frames, { duration: 60000, pseudoElement }),
  );
  try {
    return work();
  } finally {
    for (const animation of animations) animation.cancel();
  }
}

// Hit testing passes through `pointer-events: none`, though the eye doesn't.
function withSolid({ ghosts, veils }, work) {
  const sheer = [...veils.values()].flat().filter((veil) => veil.ghost);
  const changes = [...ghosts].map((el) => [el, SOLID]);
  return withStyles([...changes, ...sheer.map(({ el, which }) => [el, SOLID, which])], work);
}

function gridOver(rect, columns, rows) {
  const spread = (from, to, count) =>
    Array.from({ length: count }, (_, i) => from + ((to - from) * (i + 0.5)) / count);
  return spread(rect[0], rect[2], columns).flatMap((x) =>
    spread(rect[1], rect[3], rows).map((y) => [x, y]),
  );
}
