"""The Deal Analyzer as a phone app, built from scenarios/requirements.md.

Its faults are off-by-one, boundary, paywall and inaccessible. A stale build is `number=47`.
"""

from decimal import ROUND_HALF_UP, Decimal, InvalidOperation

from tests.standin.toolkit import App, Page, View, button, fact, text

SHORT = {
    "value": "After repair value",
    "price": "Purchase price",
    "repairs": "Repairs",
    "closing": "Closing costs",
}
LONG = SHORT | {
    "holding": "Monthly holding cost",
    "months": "Months held",
    "financing": "Financing costs",
}


class DealAnalyzer(App):
    id = "com.example.deals"
    title = "Deal Analyzer"

    def page_home(self):
        return Page(
            self.title,
            [
                button("Short deal", lambda: self.go("short"), "short"),
                button("Long deal", self._open_long, "long"),
                button("Saved deals", lambda: self.go("saved"), "saved"),
            ],
        )

    def _open_long(self):
        self.go("long")
        if self.build.fault == "paywall":
            self.ask("Upgrade to Pro", **{"Not now": self.back})

    def page_short(self):
        return self._calculator("Short deal", SHORT)

    def page_long(self):
        return self._calculator("Long deal", LONG)

    def _calculator(self, title, fields):
        poor = self.build.fault == "inaccessible"
        views = []
        for name, label in fields.items():
            named = {"height": 28, "faint": True} if poor else {"hint": label}
            views += [text(label, height=48), self.field(name, numeric=True, **named)]
        return Page(title, views, button("Analyze", lambda: self._analyze(fields), "analyze"))

    def _analyze(self, fields):
        typed = {name: self.values.get(name) if name in fields else "" for name in LONG}
        try:
            amounts = {name: Decimal(words or 0) for name, words in typed.items()}
            self.values["result"] = figures(self.build.fault, fields is LONG, **amounts)
        except (InvalidOperation, ZeroDivisionError):
            self.say("Enter the after repair value and a cost.")
        else:
            self.go("result")

    def page_result(self):
        result = self.values["result"]
        facts = [
            fact(name, value, name.lower().replace(" ", "_")) for name, value in result.items()
        ]
        export = button("Export", lambda: self.say("Deal exported"), "export")
        return Page("Result", [*facts, button("Save deal", self._save, "save"), export])

    def _save(self):
        self.data.setdefault("deals", []).append(self.values["result"]["Profit"])
        self.say("Deal saved")

    def page_saved(self):
        deals = enumerate(self.data.get("deals", []), 1)
        facts: list[View] = [fact(f"Deal {number}", profit) for number, profit in deals]
        return Page("Saved deals", facts or [text("Nothing saved yet", "nothing")])


def figures(fault, long, value, price, repairs, closing, holding, months, financing):
    cost = price + repairs + closing + holding * months + financing
    profit = _rounded(value - value * Decimal("0.06") - cost, "1") + (fault == "off-by-one")
    roi, ltv = _rounded(profit / cost * 100, "0.01"), _rounded(cost / value * 100, "0.01")
    ltv_fails = ltv >= 70 if fault == "boundary" else ltv > 70
    short_of = {"Profit": profit < 10_000, "ROI": roi < 20, "LTV": ltv_fails}
    failing = [name for name, fails in short_of.items() if fails]
    result = {
        "Verdict": "HAS ISSUES" if failing else "ALL GOOD",
        "Profit": _dollars(profit),
        "ROI": f"{roi}%".replace("-", "−"),
        "LTV": f"{ltv}%",
        "Total cost": _dollars(cost),
    }
    if failing and long:
        result["Maximum allowable offer"] = _dollars(value * Decimal("0.7") - repairs)
    if failing:
        result["Failing"] = " and ".join(filter(None, [", ".join(failing[:-1]), failing[-1]]))
    return result


def _rounded(number, like):
    return number.quantize(Decimal(like), ROUND_HALF_UP)


def _dollars(amount):
    return f"{'−' if amount < 0 else ''}${abs(_rounded(amount, '1')):,}"
