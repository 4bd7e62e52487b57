// What a style puts on the screen: ink for its text, and paint for its box.

const PICTURES = new Set(["img", "canvas", "video", "iframe", "frame", "embed", "object"]);
const FAINTEST = 0.05;

function alphaOf(colour) {
  const alpha = /^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(colour);
  return colour === "none" ? 0 : Number(alpha?.[1] ?? alpha?.[2] ?? 1);
}

const fillOf = (style) => alphaOf(style.fill) * style.fillOpacity;

function isInked(style, el) {
  if (style.visibility !== "visible" || parseFloat(style.fontSize) < 1) return false;
  if (el instanceof SVGElement) return fillOf(style) > FAINTEST || style.stroke !== "none";
  if (alphaOf(style.webkitTextFillColor) > FAINTEST || parseFloat(style.webkitTextStrokeWidth))
    return true;
  const paintsText = (up) => up.backgroundClip.includes("text") && paintOf(up);
  return lineageOf(el).some((up) => paintsText(getComputedStyle(up)));
}

// The most that a box's background may hide of what is beneath it, from 0 to 1.
const paintOf = (style) =>
  style.backgroundImage !== "none" || style.backdropFilter !== "none"
    ? 1
    : alphaOf(style.backgroundColor);

// What it is sure to hide, all over. A fade, a shine or a border made with a mask hides nothing.
function densityOf(style) {
  if (style.maskImage !== "none" || style.mixBlendMode !== "normal") return 0;
  if (/blur\(([2-9]|\d\d)/.test(style.backdropFilter)) return 1;
  const fills = style.backgroundImage !== "none" && /^(auto|cover)$/.test(style.backgroundSize);
  const stops = style.backgroundImage.match(/\b(rgba?|(ok)?l(ab|ch)|color)\([^)]*\)/g) ?? [];
  return Math.max(alphaOf(style.backgroundColor), fills ? Math.min(1, ...stops.map(alphaOf)) : 0);
}

// How much of it comes through its filter and its turning, from 0 to 1.
function clarityOf(el, style) {
  const amount = (name) => Number(new RegExp(`${name}\\(([\\d.]+)`).exec(style.filter)?.[1]);
  if (style.backfaceVisibility === "hidden" && facesAway(el)) return 0;
  if (style.filter === "none") return 1;
  const blurred = amount("blur") > parseFloat(style.fontSize) / 4;
  if (blurred && (el.textContent.trim() || isFrame(el))) return 0;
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
