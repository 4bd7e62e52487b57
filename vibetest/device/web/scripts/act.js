// What is done to an element inside the page. Each returns `{...}`, with `problem` where it can't.

const nextFrame = () =>
  new Promise((done) => {
    requestAnimationFrame(() => requestAnimationFrame(done));
    setTimeout(done, 100);
  });

// Set it as the browser's own picker does, past any setter that a framework has put on it.
function commit(el, change) {
  el.focus({ preventScroll: true });
  change();
  for (const type of ["input", "change"]) {
    el.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  }
  return {};
}

const setValue = (el, value) =>
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(el, value);

function sliderValue(text, least, most) {
  const number = Number(text.replace(/\s*%$/, ""));
  return text.endsWith("%") ? least + ((most - least) * number) / 100 : number;
}

function chooseOption(select, text) {
  const plain = (label) => tidy(label).toLowerCase();
  const open = [...select.options].filter(isOffered);
  const exact = open.filter((option) => option.label === text);
  const found = exact.length ? exact : open.filter((option) => plain(option.label) === plain(text));
  const options = open.map((option) => option.label);
  if (!found.length) return { problem: `has no option "${text}"`, options };
  if (new Set(found.map((option) => option.value)).size > 1) {
    return { problem: `has several options named "${text}"`, options };
  }
  return found[0].selected ? {} : commit(select, () => (found[0].selected = true));
}

function chooseValue(input, text) {
  const bound = (name, otherwise) => Number(input[name] || otherwise);
  const value =
    input.type === "range" ? sliderValue(text, bound("min", 0), bound("max", 100)) : text;
  const trial = input.cloneNode();
  trial.value = value;
  const { rangeOverflow, rangeUnderflow } = trial.validity;
  const kept =
    input.type === "range" ? text.endsWith("%") || Number(trial.value) === value : trial.value;
  if (input.readOnly) return { problem: "is read-only" };
  if (text && (!kept || Number.isNaN(value) || rangeOverflow || rangeUnderflow)) {
    return { problem: `can't be set to "${text}"` };
  }
  return commit(input, () => setValue(input, trial.value));
}

const UNFOCUSED = { problem: "doesn't take the keyboard's focus" };

function takesFocus(el) {
  el.focus({ preventScroll: true });
  return within(focusedElement(), el);
}

const acts = {
  element: (el) => ({ element: el }),

  // Focus a field, with all of its text selected so that the next key replaces it.
  focus(el) {
    if (el.readOnly) return { problem: "is read-only" };
    if (!takesFocus(el)) return UNFOCUSED;
    if (el.select) el.select();
    else getSelection().selectAllChildren(el);
    return { filled: Boolean(el.value ?? el.textContent) || el.validity?.badInput };
  },

  // An ARIA slider moves only by keys, so it answers with where it is and where it should be.
  choose(el, text) {
    if (el.localName === "select") return chooseOption(el, text);
    if (el.localName === "input") return chooseValue(el, text);
    const goal = sliderValue(text, Number(el.ariaValueMin ?? 0), Number(el.ariaValueMax ?? 100));
    if (el.ariaValueNow === null || Number.isNaN(goal))
      return { problem: `can't be set to "${text}"` };
    return takesFocus(el) ? { remaining: goal - Number(el.ariaValueNow) } : UNFOCUSED;
  },

  // Close a select's menu, having chosen from it if `option` isn't null.
  dismiss(select, option) {
    select.blur();
    return option === null ? {} : chooseOption(select, option);
  },

  // A script can't pan a zoomed page, which is left to a finger.
  async scroll(el, left, top) {
    const isPage = el === document.documentElement;
    const zoomed = Math.abs(visualViewport.height - innerHeight) > 1;
    if (isPage && window === window.top && zoomed) return { zoomed };
    (isPage ? window : el).scrollBy({ left, top, behavior: "instant" });
    await nextFrame();
    return {};
  },
};

function act(name, handle, ...values) {
  const el = elementOf(handle);
  return el ? acts[name](el, ...values) : { gone: true };
}
