// Elements and their handles. Each document has its own prefix, so no handle outlives a navigation.

const registry = (window[Symbol.for("vibetest")] ??= {
  prefix: Math.random().toString(36).slice(2, 6),
  handles: new WeakMap(),
  elements: new Map(),
  shadows: new WeakMap(),
});

function handleOf(el) {
  if (!registry.handles.has(el)) {
    const handle = registry.prefix + registry.elements.size;
    registry.handles.set(el, handle);
    registry.elements.set(handle, new WeakRef(el));
  }
  return registry.handles.get(el);
}

function elementOf(handle) {
  const el = registry.elements.get(handle)?.deref();
  return el?.isConnected ? el : null;
}

const shadowOf = (el) => el.shadowRoot ?? registry.shadows.get(el);

// Children and parents as they are drawn: through shadow roots and slots. Components that only
// imitate slots give themselves a false `childNodes`, so it is read from the prototype.
function childrenOf(el) {
  const slotted = el.localName === "slot" ? el.assignedNodes() : [];
  const holder = shadowOf(el) ?? el;
  if (slotted.length) return slotted;
  return Array.from(Reflect.get(Node.prototype, "childNodes", holder));
}

const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;

function within(node, ancestor) {
  while (node && node !== ancestor) node = parentOf(node);
  return Boolean(node);
}

// An element and those around it, innermost first, as far as `outside`.
function lineageOf(el, outside) {
  const lineage = [];
  for (; el && el !== outside; el = parentOf(el)) lineage.push(el);
  return lineage;
}

// A form's fields take the place of its own properties of the same name.
const matches = (el, selector) => Element.prototype.matches.call(el, selector);
const labelsOf = (el) => (el.localName === "form" ? [] : [...(el.labels ?? [])]);

const isFrame = (el) => el.localName === "iframe" || el.localName === "frame";
const tidy = (text) => text.replace(/\s+/g, " ").trim();
const isOffered = (option) => !option.hidden && !matches(option, ":disabled");

function focusedElement() {
  let el = document.activeElement;
  while (el && shadowOf(el)?.activeElement) el = shadowOf(el).activeElement;
  return el;
}
