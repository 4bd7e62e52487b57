// The arithmetic, in whole numbers: amounts in cents, percentages in hundredths of a percent.

const ruler = new Intl.NumberFormat("en-US");
const signed = (number, write) => (number < 0n ? `−${write(-number)}` : write(number));

// Halves round away from zero.
function divide(top, bottom) {
  return top < 0n ? -divide(-top, bottom) : (2n * top + bottom) / (2n * bottom);
}

// "1,250.5" is 125050 hundredths. Empty is zero, and anything else is null.
function hundredths(text) {
  const parts = /^\$?(\d{1,12}|\d{1,3}(?:,\d{3}){1,3})(?:\.(\d\d?))?$/.exec(text.trim() || "0");
  return parts && BigInt(parts[1].replaceAll(",", "") + (parts[2] ?? "").padEnd(2, "0"));
}

const dollars = (whole) => signed(whole, (n) => `$${ruler.format(n)}`);
const percent = (share) => signed(share, (n) => `${n / 100n}.${`${n % 100n}`.padStart(2, "0")}%`);

function totalCost({ price, repairs, closing, holding = 0n, months = 0n, financing = 0n }) {
  return price + repairs + closing + holding * (months / 100n) + financing;
}

function analyze(deal) {
  const cost = totalCost(deal);
  const profit = divide(94n * deal.value - 100n * cost, 10000n);
  const roi = divide(profit * 1000000n, cost);
  const ltv = divide(cost * 10000n, deal.value);
  const passes = { Profit: profit >= 10000n, ROI: roi >= 2000n, LTV: ltv <= 7000n };
  const failing = Object.keys(passes).filter((name) => !passes[name]);
  const offer = divide(70n * deal.value - 100n * deal.repairs, 10000n);
  return {
    verdict: failing.length ? "HAS ISSUES" : "ALL GOOD",
    failing: new Intl.ListFormat("en-GB").format(failing),
    profit: dollars(profit),
    roi: percent(roi),
    ltv: percent(ltv),
    cost: dollars(divide(cost, 100n)),
    offer: failing.length && "months" in deal ? dollars(offer) : "",
  };
}
