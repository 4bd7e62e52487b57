// What an element is to a person: its role, its name and its state.

const table = (rows) =>
  new Map(
    Object.entries(rows).flatMap(([role, keys]) => keys.split(" ").map((key) => [key, role])),
  );

const ARIA_ROLES = table({
  button: "button",
  link: "link",
  tab: "tab",
  field: "textbox searchbox",
  switch: "switch",
  checkbox: "checkbox menuitemcheckbox",
  "radio button": "radio menuitemradio",
  picker: "combobox",
  slider: "slider spinbutton",
  heading: "heading",
  image: "img image",
  item: "listitem row option menuitem treeitem",
  list: "list listbox menu table grid tree feed",
  dialog: "dialog alertdialog",
  toast: "status alert",
});
const TAG_ROLES = table({
  button: "button summary",
  field: "textarea",
  picker: "select",
  heading: "h1 h2 h3 h4 h5 h6",
  image: "img svg canvas video",
  item: "li tr",
  list: "ul ol menu table",
  dialog: "dialog",
});
const INPUT_ROLES = table({
  button: "button submit reset image file color",
  checkbox: "checkbox",
  "radio button": "radio",
  slider: "range",
  picker: "date time datetime-local month week",
});
const TOGGLES = new Set(["switch", "checkbox", "radio button"]);
const CONTROLS = new Set([...TOGGLES, "button", "link", "tab", "field", "picker", "slider"]);
const SLOWEST_SPIN_MS = 4000; // What turns more slowly is an ornament.
const WORD = /[\p{L}\p{N}]/u;

const ariaRole = (el) => el.getAttribute("role")?.trim().split(/\s+/)[0].toLowerCase();
const isEditor = (el) => el.isContentEditable && !el.parentElement?.isContentEditable;

function roleOf(el, style) {
  const aria = ARIA_ROLES.get(ariaRole(el));
  if (el.localName === "input") {
    if (el.type === "checkbox" && (aria === "switch" || el.hasAttribute("switch"))) return "switch";
    return INPUT_ROLES.get(el.type) ?? (aria === "picker" && el.readOnly ? aria : "field");
  }
  if (el.localName === "textarea" || isEditor(el)) return "field";
  if (el.localName === "select") return "picker";
  if (el.localName === "progress" || el.localName === "meter" || ariaRole(el) === "progressbar") {
    return el.hasAttribute("value") || el.hasAttribute("aria-valuenow") ? "image" : "spinner";
  }
  if (!CONTROLS.has(aria) && spins(el, style)) return "spinner";
  if (el.localName === "button" && el.ariaHasPopup === "listbox") return "picker";
  if (aria) return aria;
  if (el.localName === "a" && el.hasAttribute("href")) return "link";
  return TAG_ROLES.get(el.localName);
}

// It turns without end, calls itself a loading sign, or is a wordless bar that pulses.
function spins(el, style) {
  if (!style.animationIterationCount.includes("infinite")) return false;
  const words = `${style.animationName} ${el.getAttribute("class")}`;
  const turns = (frame) => frame.rotate || frame.transform?.includes("rotate");
  const isBar = !el.textContent.trim() && el.offsetWidth >= 48 && !matches(el, "img, canvas");
  const pulses = (frame) => isBar && !frame.transform && (frame.opacity || frame.backgroundColor);
  const running = el.getAnimations().filter((animation) => animation.playState === "running");
  const brisk = running.filter(({ effect }) => effect.getTiming().duration <= SLOWEST_SPIN_MS);
  const frames = brisk.flatMap(({ effect }) => effect.getKeyframes());
  if (frames.length && /spin|load|skeleton|shimmer/i.test(words)) return true;
  return frames.some((frame) => turns(frame) || pulses(frame));
}

// The words in an element as a screen reader has them, leaving out the control being named.
function contentName(node, control, unseen) {
  if (node.nodeType === Node.TEXT_NODE) return unseen?.has(node) ? "" : node.data;
  if (node.nodeType !== Node.ELEMENT_NODE) return "";
  if (matches(node, "input, select, textarea, style, script")) return "";
  const own = node.ariaLabel || node.getAttribute("alt");
  if (own) return ` ${own} `;
  const unsaid = (child) =>
    child.nodeType === Node.ELEMENT_NODE &&
    (child === control ||
      child.ariaHidden === "true" ||
      getComputedStyle(child).display === "none" ||
      getComputedStyle(child).visibility !== getComputedStyle(node).visibility);
  const parts = childrenOf(node).filter((child) => !unsaid(child));
  const text = parts.map((child) => contentName(child, control, unseen)).join("");
  return getComputedStyle(node).display === "inline" ? text : ` ${text} `;
}

// The name that the author gave it, apart from its content.
function givenName(el) {
  const from = (sources) => tidy([...(sources ?? [])].map((s) => contentName(s, el)).join(" "));
  const drawing = el.localName === "svg" && el.querySelector(":scope > title")?.textContent;
  return (
    from(el.ariaLabelledByElements) ||
    tidy(el.ariaLabel ?? "") ||
    from(labelsOf(el)) ||
    tidy(el.getAttribute("alt") || drawing || el.getAttribute("title") || "")
  );
}

const idOf = (el) =>
  ["data-testid", "data-test-id", "data-test", "data-cy", "id"]
    .map((name) => el.getAttribute(name))
    .find(Boolean);

// The text of an element that draws its own, or undefined for one whose children do.
function valueOf(el, role) {
  if (el.localName === "select") return [...el.selectedOptions].map((o) => o.label).join(", ");
  if (el.localName === "textarea") return el.value;
  if (el.localName === "input") {
    if (TOGGLES.has(role) || el.type === "image") return "";
    if (el.type === "file") return [...el.files].map((file) => file.name).join(", ");
    return el.value || ({ submit: "Submit", reset: "Reset" }[el.type] ?? "");
  }
  if (isEditor(el)) return el.innerText.replace(/\n+$/, "");
  if (el.localName === "progress" || el.localName === "meter")
    return el.getAttribute("value") ?? "";
  if (role === "slider") return el.ariaValueText ?? el.ariaValueNow ?? "";
}

function isChecked(el, role) {
  if (el.localName === "input" && TOGGLES.has(role))
    return el.indeterminate ? undefined : el.checked;
  const said = el.ariaChecked ?? el.ariaPressed ?? (TOGGLES.has(role) ? "false" : "");
  return { true: true, false: false }[said];
}

function stateOf(el, role, style) {
  const masked = el.type === "password" || style.webkitTextSecurity !== "none";
  const value = valueOf(el, role);
  const hints = ["placeholder", "aria-placeholder", "data-placeholder"];
  const chosen = el.selectedOptions?.[0];
  const prompts = chosen && !chosen.value && !isOffered(chosen);
  const hint = prompts ? value : hints.map((name) => el.getAttribute(name)).find(Boolean);
  return {
    text: masked && value ? "••••••••" : prompts ? "" : value,
    masked: masked && role === "field",
    label: givenName(el),
    hint: CONTROLS.has(role) && hint,
    checked: isChecked(el, role),
    selected: el.ariaSelected === "true" || (el.ariaCurrent ?? "false") !== "false",
    options: el.localName === "select" && [...el.options].filter(isOffered).map((o) => o.label),
  };
}

function takesTaps(el, role, style) {
  if (CONTROLS.has(role) || /^(option|menuitem|treeitem)$/.test(ariaRole(el))) return true;
  if (el.localName === "label" || el === document.body) return false;
  if (el.hasAttribute("onclick")) return true;
  return style.cursor === "pointer" && getComputedStyle(parentOf(el) ?? el).cursor !== "pointer";
}

// A transparent input laid over its styled face takes the touch itself, as does a field that is
// transparent until its floating label lifts.
function isGlass(el, style) {
  const styled = "select, [type=checkbox], [type=radio], [type=range], [type=file], [type=date]";
  return (
    matches(el, `${styled}, [autocomplete=one-time-code], label input, label textarea`) &&
    style.pointerEvents !== "none" &&
    !(Number(style.zIndex) < 0) &&
    thickness(boxOf(el)) >= 8
  );
}

// The hidden checkbox, radio button, file input or menu button that this label is the face of.
function inputBehind(label) {
  const input = label.control;
  if (!input?.matches("[type=checkbox], [type=radio], [type=file], [aria-haspopup]")) return null;
  const host = parentOf(label);
  if (host && TOGGLES.has(ARIA_ROLES.get(ariaRole(host)))) return null;
  const style = getComputedStyle(input);
  const box = boxOf(input);
  const shown =
    input.checkVisibility({ visibilityProperty: true }) &&
    thickness(meet(box, maskOf(style, box) ?? box)) >= 8 &&
    box[2] + scrollX > 0 &&
    (Number(style.opacity) > FAINTEST || isGlass(input, style));
  if (shown) return null;
  const faces = [...input.labels].filter((face) => face.checkVisibility());
  return label === (faces.find((face) => !WORD.test(face.innerText)) ?? faces[0]) ? input : null;
}
