// Text as it is drawn. Pieces that read as one line or sentence join into a run, whatever
// elements they are split over.

const ICON_FONT = /^"?(Material (Icons|Symbols)|Google Symbols)/;
const FIGURE = /^\P{L}*\d\P{L}*$/u;
const WORD_GAP = 0.22; // In ems, as is the next.
const COLUMN_GAP = 1.5;

// A line through an element is drawn through its descendants too, though they don't inherit it.
function isStruck(el) {
  const style = el && getComputedStyle(el);
  if (!style || style.textDecorationLine.includes("line-through")) return Boolean(style);
  return style.display === "inline" && isStruck(parentOf(el));
}

function asDrawn(text, style, before) {
  if (style.webkitTextSecurity !== "none") return text.replace(/\S/g, "•");
  const breaks = style.whiteSpaceCollapse !== "collapse";
  text = text
    .replace(/[\u00ad\u200b\ue000-\uf8ff]/g, "")
    .replace(breaks ? /[ \t]+/g : /[ \t\r\n]+/g, " ");
  if (style.textTransform === "uppercase") return text.toUpperCase();
  if (style.textTransform === "lowercase") return text.toLowerCase();
  if (style.textTransform !== "capitalize") return text;
  const starts = /(?<![\p{L}\p{N}'’])\p{L}/gu;
  return (before + text).replace(starts, (letter) => letter.toUpperCase()).slice(before.length);
}

// The strings in a `content` value, less its alternative text, pictures and counters.
function generatedText(content) {
  const tokens = content.match(/\w+\((?:"(?:\\.|[^"\\])*"|[^)])*\)|"(?:\\.|[^"\\])*"|\//g) ?? [];
  const drawn = tokens.includes("/") ? tokens.slice(0, tokens.indexOf("/")) : tokens;
  const unescape = (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16));
  return drawn
    .filter((token) => token.startsWith('"'))
    .map((token) => token.slice(1, -1).replace(/\\(?:([\da-f]{1,6}) ?|(.))/g, unescape))
    .join("");
}

const reachable = (lines, space) =>
  lines.map((line) => meet(line, space.reach)).filter((line) => thickness(line) >= THINNEST);

class Writer {
  pieces = []; // The text nodes that are wholly in view.

  constructor(addNode) {
    this.addNode = addNode;
    this.range = document.createRange();
    this.end();
  }

  // Nothing that follows joins the open run.
  end() {
    this.run = this.last = null;
    this.pending = "";
    this.broken = false;
  }

  // What follows joins the open run only by touching it, as `$` and `45` do in a flex row.
  blockEdge() {
    this.broken = true;
    this.pending = "";
  }

  space() {
    this.pending ||= " ";
  }

  lineBreak() {
    this.pending = "\n";
  }

  text(node, style, space) {
    if (!/[^ \t\r\n]/.test(node.data)) {
      if (style.whiteSpaceCollapse !== "collapse" && node.data.includes("\n")) this.lineBreak();
      else this.space();
      return;
    }
    this.range.selectNodeContents(node);
    const laidOut = [...this.range.getClientRects()].map(rectOf).filter((line) => thickness(line));
    const lines = reachable(laidOut, space);
    const el = node.parentElement ?? parentOf(node);
    if (lines.length && lines.every((line) => encloses(space.view, line))) {
      const { opacity, shape } = space;
      this.pieces.push({ source: node, el, style, lines, opacity, shape });
    }
    const isCut = lines.length && !laidOut.every((line) => encloses(space.reach, line));
    const data = isCut ? this.asCut(node, space, lines.length < laidOut.length) : node.data;
    this.write(data, lines, el, style, space);
  }

  // The text without the lines that are clipped away, as they are behind a "Read more". Words cut
  // off at the side stay, so that a long title keeps its name, but a figure ends where it is cut.
  asCut(node, space, linesLost) {
    const boxes = (start, length) => {
      this.range.setStart(node, start);
      this.range.setEnd(node, start + length);
      return [...this.range.getClientRects()].map(rectOf);
    };
    const [left, , right] = space.reach;
    const shows = (box) => left <= centreOf(box)[0] && centreOf(box)[0] <= right;
    return node.data.replace(/\S+/g, (word, start) => {
      if (linesLost && !reachable(boxes(start, word.length), space).length) return "";
      if (!FIGURE.test(word)) return word;
      const kept = word.split("").filter((_, i) => boxes(start + i, 1).every(shows));
      return kept.length && kept.length < word.length ? `${kept.join("")}…` : word;
    });
  }

  generated(el, style, space) {
    const text = style.content.includes('"') && generatedText(style.content);
    const shrunk = style.transform.startsWith("matrix(0, 0,") || style.scale === "0";
    if (!text || style.display === "none" || Number(style.opacity) <= FAINTEST || shrunk) return;
    const apart = !style.display.startsWith("inline") || !/static|relative/.test(style.position);
    if (apart) this.end();
    const lines = reachable([...el.getClientRects()].map(rectOf), space);
    this.write(text, lines, el, style, space, true);
    if (apart) this.end();
  }

  // Generated text has no box that a script can measure, so it is `loose`: somewhere in `lines`.
  write(data, lines, el, style, space, loose = false) {
    if (!lines.length || !isInked(style, el)) return;
    if (ICON_FONT.test(style.fontFamily)) {
      this.addNode(el, "image", lines[0], space).label = tidy(data.replaceAll("_", " "));
      return this.end();
    }
    if (/^\s/.test(data)) this.space();
    // An old price stands apart from the new one, and raised cents from their dollars.
    const struck = /\d/.test(data) && isStruck(el);
    if (this.run && struck !== this.run.struck) this.end();
    const runsOn = /^\d/.test(data) && /\d$/.test(this.run?.text ?? "") && this.last && !loose;
    if (runsOn && Math.abs(this.last[3] - lines[0][3]) > 2) this.space();
    const glue = this.glue(lines[0], parseFloat(style.fontSize), loose);
    const text = asDrawn(data, style, glue === "" ? this.run.text.slice(-1) : "");
    if (!text.trim()) return;
    if (glue === null) this.start(el, lines[0], space);
    const run = Object.assign(this.run, { struck });
    if (!loose) {
      run.rect = lines.reduce(join, run.lines.length ? run.rect : lines[0]);
      for (const line of lines) run.lines.push({ line, el });
    }
    const look = `${style.fontWeight} ${style.color}`;
    if (look !== run.looks.at(-1)) run.looks.push(look);
    run.text += (glue ?? "") + text.trim();
    for (const part of space.parts) {
      part.text = (part.text ? part.text + (glue ?? " ") : "") + text.trim();
      part.sentence ??= run;
    }
    while (!isUnder(space.node, run.parent)) run.parent = run.parent.parent;
    this.last = loose ? null : lines.at(-1);
    this.pending = /\n\s*$/.test(text) ? "\n" : /\s$/.test(text) ? " " : "";
    this.broken = false;
  }

  start(el, rect, space) {
    this.run = Object.assign(this.addNode(el, "text", rect, space), { text: "", lines: [] });
    this.run.looks = [];
  }

  // What goes between the open run and a piece starting at `line`; null if it starts a new run.
  glue(line, em, loose) {
    if (!this.run) return null;
    const last = loose ? null : this.last;
    const level = last && Math.min(last[3], line[3]) - Math.max(last[1], line[1]) > em / 2;
    const gap = level ? Math.max(line[0] - last[2], last[0] - line[2]) / em : 0;
    if (this.broken) return level && Math.abs(gap) < WORD_GAP / 4 ? this.pending : null;
    if (gap > COLUMN_GAP) return null;
    return this.pending || (gap > WORD_GAP ? " " : "");
  }
}

function isUnder(node, ancestor) {
  while (node && node !== ancestor) node = node.parent;
  return Boolean(node);
}
