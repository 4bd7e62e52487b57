// Text that is laid out and inked, but leaves no mark: it is the colour of what is behind it, or
// lies outside a `clip-path`. Leaving out text that shows would pass an absence, so doubt keeps it.

const LEAST_CONTRAST = 8; // Of 255, in any one channel.
const CANVAS = { outlineColor: ["Canvas", "Canvas"] };

function once(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

const swatch = once(() => new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }));

// A computed colour may be in any colour space, so it is painted and read back.
const rgbaOf = once((colour) => {
  const pen = Object.assign(swatch(), { globalCompositeOperation: "copy", fillStyle: colour });
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3), alphaOf(colour)];
});

// What the browser paints behind a page, which is dark for some.
const canvasOf = once((root) =>
  withStyles([[root, CANVAS]], () => rgbaOf(getComputedStyle(root).outlineColor)),
);

const laidOn = (colour, under) =>
  under.slice(0, 3).map((channel, i) => channel + (colour[i] - channel) * colour[3]);

// The colour that these elements make together, topmost first. Null unless it is one plain colour.
function surfaceOf([el, ...rest], isPlain = () => true) {
  if (!el) return window === top ? canvasOf(document.documentElement) : null;
  const style = getComputedStyle(el);
  const painted = style.backgroundImage !== "none" || style.backgroundClip.includes("text");
  if (painted || !isPlain(el, style)) return null;
  const colour = rgbaOf(style.backgroundColor);
  const under = colour[3] === 1 ? colour : surfaceOf(rest, isPlain);
  return under && laidOn(colour, under);
}

function blendsIn({ style, opacity }, surface) {
  const ink = rgbaOf(style.webkitTextFillColor);
  const contrast = (channel, i) => Math.abs(channel - surface[i]) * opacity;
  return surface && Math.max(...laidOn(ink, surface).map(contrast)) <= LEAST_CONTRAST;
}

// A cheap first look, which spares most text the hit testing.
function mayBlendIn(piece) {
  const { el, style } = piece;
  const outlined = style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth);
  if (outlined || el instanceof SVGElement) return false;
  return blendsIn(piece, surfaceOf(lineageOf(el)));
}

function blendsInAt(piece, stack, veils) {
  const isPlain = (el, style) =>
    el instanceof HTMLElement &&
    !(PICTURES.has(el.localName) || veils.has(el) || matches(el, ":modal")) &&
    style.filter === "none" &&
    style.backdropFilter === "none" &&
    style.mixBlendMode === "normal" &&
    !style.boxShadow.includes("inset");
  const mine = stack.findIndex((hit) => within(hit, piece.el));
  // The body's background fills the whole page, however small the body is.
  const layers = new Set([...stack.slice(mine, -1), document.body, document.documentElement]);
  return mine >= 0 && blendsIn(piece, surfaceOf([...layers], isPlain));
}

// Hit testing follows a `clip-path` of any shape, but passes over all that is inert.
function isCutAway({ el, shape }, stack) {
  const modal = stack[0]?.closest(":modal");
  const skipped = (up) => up.inert || getComputedStyle(up).pointerEvents === "none";
  if (!shape || stack.length < 2 || modal || lineageOf(el).some(skipped)) return false;
  return !stack.some((hit) => within(hit, shape));
}

// The text nodes, of those that are wholly in view, which can't be seen.
function unseenIn(walk) {
  const suspects = walk.writer.pieces.filter((piece) => piece.shape || mayBlendIn(piece));
  const isUnseen = (piece) => {
    const blends = mayBlendIn(piece);
    return piece.lines
      .flatMap((line) => gridOver(line, 5, 1))
      .every((point) => {
        const stack = stackAt(point);
        return isCutAway(piece, stack) || (blends && blendsInAt(piece, stack, walk.veils));
      });
  };
  const unseen = suspects.length ? withSolid(walk, () => suspects.filter(isUnseen)) : [];
  return new Set(unseen.map((piece) => piece.source));
}
