// The screens. Each is drawn afresh from the address, so the browser's Back works.

console.log("BUILD_MARKER=48");

const PRO_FEATURES = ["second save", "export", "long calculator"];
const testerHas = new Set(PRO_FEATURES);

const SHORT = {
  value: "After repair value",
  price: "Purchase price",
  repairs: "Repairs",
  closing: "Closing costs",
};
const LONG = {
  ...SHORT,
  holding: "Monthly holding cost",
  months: "Months held",
  financing: "Financing costs",
};
const CALCULATORS = { short: ["Short deal", SHORT], long: ["Long deal", LONG] };
const ICONS = {
  short: "M13 2 4 14h7l-1 8 9-12h-7z",
  long: "M4 6h16v14H4zM4 10h16M8 3v4M16 3v4",
  saved: "M6 3h12v18l-6-4-6 4z",
  back: "m15 5-7 7 7 7",
};

const screenBox = document.getElementById("screen");
const toastBox = document.getElementById("toast");
const typed = { short: {}, long: {} };
let result = null;
let toastTimer;

function make(tag, attributes, ...children) {
  const el = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) el[name] = value;
    else el.setAttribute(name, value);
  }
  el.append(...children.filter(Boolean));
  return el;
}

function icon(name) {
  const holder = make("span", { class: "icon", "aria-hidden": "true" });
  holder.innerHTML = `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
  return holder;
}

const header = (title) =>
  make(
    "header",
    {},
    make(
      "button",
      { class: "back", "aria-label": "Back", onclick: () => history.back() },
      icon("back"),
    ),
    make("h1", {}, title),
  );

const row = (name, value, look = "") =>
  value && make("div", { class: `row ${look}` }, make("dt", {}, name), make("dd", {}, value));

const savedDeals = () => JSON.parse(localStorage.getItem("deals") ?? "[]");

function toast(text) {
  toastBox.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toastBox.textContent = ""), 3500);
}

// Whether the tester may use a pro feature. If not, the paywall comes up.
function unlocked(feature) {
  if (testerHas.has(feature)) return true;
  const paywall = make(
    "dialog",
    { "aria-label": "Paywall" },
    make("h2", {}, "Upgrade to Pro"),
    make("p", {}, "Get every calculator, unlimited saves and exports."),
    make("button", { class: "primary", onclick: () => (location.hash = "") }, "Not now"),
  );
  screenBox.append(paywall);
  paywall.showModal();
  return false;
}

function home() {
  const choice = (address, title, about) =>
    make(
      "a",
      { class: "choice", href: `#${address}` },
      icon(address),
      make("span", {}, make("strong", {}, title), make("small", {}, about)),
    );
  return [
    make(
      "div",
      { class: "hero" },
      make("h1", {}, "Deal Analyzer"),
      make("p", {}, "Know the numbers before you bid."),
    ),
    make(
      "nav",
      {},
      choice("short", "Short deal", "Buy, fix and sell at once"),
      choice("long", "Long deal", "Hold it for some months first"),
      choice("saved", "Saved deals", "The ones you kept"),
    ),
  ];
}

// The one input that every calculator shares.
function amountField(key, title, texts) {
  const input = make("input", {
    id: key,
    class: "amount",
    inputmode: key === "months" ? "numeric" : "decimal",
    autocomplete: "off",
    value: texts[key] ?? "",
    oninput: () => (texts[key] = input.value),
  });
  return make("div", { class: "field" }, make("label", { for: key }, title), input);
}

function problemWith(deal, fields) {
  const unread = Object.keys(fields).find((key) => deal[key] === null);
  if (unread) return `${fields[unread]} must be a number.`;
  if ((deal.months ?? 0n) % 100n) return "Months held must be a whole number.";
  if (!deal.value) return "Enter the after repair value.";
  return totalCost(deal) ? "" : "Enter at least one cost.";
}

function calculator(kind) {
  const [title, fields] = CALCULATORS[kind];
  const texts = typed[kind];
  const onsubmit = (event) => {
    event.preventDefault();
    const deal = Object.fromEntries(
      Object.keys(fields).map((key) => [key, hundredths(texts[key] ?? "")]),
    );
    const problem = problemWith(deal, fields);
    if (problem) return toast(problem);
    result = analyze(deal);
    location.hash = "result";
  };
  const inputs = Object.entries(fields).map(([key, name]) => amountField(key, name, texts));
  return [
    header(title),
    make("form", { onsubmit }, ...inputs, make("button", { class: "primary" }, "Analyze")),
  ];
}

function save() {
  const deals = savedDeals();
  if (deals.length && !unlocked("second save")) return;
  localStorage.setItem("deals", JSON.stringify([...deals, result]));
  toast("Deal saved");
}

function exportResult() {
  if (!unlocked("export")) return;
  const cells = [result.verdict, result.profit, result.roi, result.ltv].map((cell) => `"${cell}"`);
  const table = `Verdict,Profit,ROI,LTV\n${cells}\n`;
  make("a", { download: "deal.csv", href: `data:text/csv,${encodeURIComponent(table)}` }).click();
  toast("Deal exported");
}

function outcome() {
  if (!result) return home();
  return [
    header("Result"),
    make(
      "dl",
      { class: `card verdict ${result.failing ? "bad" : "good"}` },
      row("Verdict", result.verdict),
    ),
    make(
      "dl",
      { class: "card" },
      row("Profit", result.profit, "large"),
      row("ROI", result.roi),
      row("LTV", result.ltv),
      row("Total cost", result.cost),
      row("Maximum allowable offer", result.offer),
      row("Failing", result.failing, "failing"),
    ),
    make(
      "div",
      { class: "actions" },
      make("button", { class: "primary", onclick: save }, "Save deal"),
      make("button", { class: "secondary", onclick: exportResult }, "Export"),
    ),
  ];
}

function saved() {
  const rows = savedDeals().map((deal, index) => row(`Deal ${index + 1}`, deal.profit));
  const nothing = make("p", { class: "empty" }, "Nothing saved yet");
  return [header("Saved deals"), rows.length ? make("dl", { class: "card" }, ...rows) : nothing];
}

function draw() {
  const address = location.hash.slice(1);
  const screens = { short: calculator, long: calculator, result: outcome, saved };
  toastBox.textContent = "";
  screenBox.replaceChildren(
    ...(Object.hasOwn(screens, address) ? screens[address] : home)(address),
  );
  scrollTo(0, 0);
  if (address === "long") unlocked("long calculator");
}

addEventListener("hashchange", draw);
draw();
