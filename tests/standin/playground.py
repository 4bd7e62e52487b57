"""An app with something for every verb to do, and another app to switch to."""

from datetime import date

from tests.standin.toolkit import App, Page, View, button, fact, row, rows, text

PAGES = ("touch", "form", "controls", "dates", "lists", "state", "device", "words")
ODD_TEXT = "Pay $5.00 (incl. tax)?+"


class Playground(App):
    id = "com.example.playground"
    title = "Playground"
    scheme = "play"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        if "page" in self.arguments:
            self.stack.append(self.arguments["page"])

    def open_link(self, url):
        self.values["link"] = url
        self.go("device")

    def shown(self, name, value):
        return fact(name, value, name.lower())

    def last(self):
        return self.shown("Last", self.values.get("last", "nothing"))

    def did(self, what):
        return lambda *detail: self.values.update(last=" ".join([what, *map(str, detail)]))

    def page_home(self):
        return Page(
            self.title, [button(one.title(), lambda one=one: self.go(one), one) for one in PAGES]
        )

    def page_touch(self):
        did = self.did
        pinched = {"pinch": lambda zoom: did("zoomed")("in" if zoom > 1 else "out")}
        views = [
            self.last(),
            button("Target", did("tapped"), double=did("double tapped"), long=did("long pressed")),
            row(text("Card", height=80), swipe=did("swiped")),
            row(
                button("Apple", did("tapped apple")),
                button("Basket", did("tapped"), drop=did("got")),
            ),
            View("image", label="Map", on=pinched, height=160),
            row(button("Twin", did("left twin")), button("Twin", did("right twin"))),
            button("Locked", did("locked"), enabled=False),
        ]
        return Page("Gestures", views, refresh=did("refreshed"))

    def page_form(self):
        code = [self.field(f"code{n}") for n in range(4)]
        views = [
            self.last(),
            text("Name"),
            self.field("name", hint="Your name", on={"submit": self.did("submitted")}),
            text("City"),
            self.field("city", "Paris"),
            text("Password"),
            self.field("password", secure=True),
            text("Code"),
            row(*code),
            self.shown("Entered", "".join(box.text for box in code) or "no code"),
            self.shown("Length", len(self.values.get("password", ""))),
            button("Copy voucher", lambda: setattr(self.phone, "clipboard", "SAVE20")),
            text("Notes"),
            self.field("notes", flutter=True),
            text("Thank you", height=120),
        ]
        return Page("Details", views, button("Send", self.did("sent"), "send"))

    def page_controls(self):
        tabs = [
            View(
                "tab",
                one,
                on={"tap": self.sets("tab", one)},
                selected=self.values.get("tab", "Day") == one,
            )
            for one in ("Day", "Week")
        ]
        views = [
            self.toggle("switch", "alerts", "Alerts"),
            self.toggle("checkbox", "terms", "Terms"),
            button("Continue", self.did("continued"), enabled=self.values.get("terms", False)),
            self.slider("volume", "Volume", 0, 200),
            self.shown("Level", self.values.get("volume", 0)),
            self.menu("size", "Size", ("Small", "Medium", "Large")),
            self.wheel("colour", ("Red", "Green", "Blue", "Black"), "Colour"),
            self.shown("Chosen", f"{self.values.get('size')} {self.values.get('colour')}"),
            row(*tabs),
        ]
        return Page("Options", views)

    def page_dates(self):
        start = date(2030, 1, 31)
        views = [
            self.date("born", start, "Birthday"),
            self.date("trip", start, "Departure", calendar=True),
        ]
        facts = [
            self.shown(name.title(), self.values.get(name, start)) for name in ("born", "trip")
        ]
        return Page("Calendar", [*facts, *views])

    def page_lists(self):
        def items(word, count):
            return [
                button(f"{word} {n}", self.did(f"{word} {n}"), "entry") for n in range(1, count + 1)
            ]

        views = [
            self.last(),
            rows(items("Fruit", 8), 168, "fruit"),
            rows(items("Order", 20), 448, "orders"),
        ]
        for view in views[1:]:
            view.label = view.id.title()
            for number, child in enumerate(view.children):
                child.id = f"{view.id}_{number}"
        return Page("Stock", views)

    def page_state(self):
        views = [
            self.last(),
            self.shown("Count", self.values.get("count", 0)),
            self.shown("Kept", self.data.get("kept", 0)),
            button("Add one", self._add),
            button("Load", self._load),
            button(
                "Delete",
                lambda: self.ask("Delete it?", Cancel=self.did("kept"), OK=self.did("deleted")),
            ),
            button("Notify", lambda: self.say("Sent to printer")),
            button("Sync", lambda: self.log("sync finished")),
            *([View("spinner", label="In progress")] if self.values.get("loading") else []),
            *([text("Report ready")] if self.values.get("loaded") else []),
        ]
        return Page("Counter", views)

    def _add(self):
        self.values["count"] = self.values.get("count", 0) + 1
        self.data["kept"] = self.data.get("kept", 0) + 1

    def _load(self):
        self.values["loading"] = True
        self.later(0.4, lambda: self.values.update(loading=False, loaded=True))

    def page_device(self):
        settings = self.phone.settings
        facts = {
            "Orientation": "landscape" if settings["landscape"] else "portrait",
            "Theme": "dark" if settings["dark"] else "light",
            "Connection": "online" if settings["wifi"] or settings["data"] else "offline",
            "Position": "{} {}".format(*settings["location"] or ("not", "known")),
            "Camera": "allowed" if "camera" in self.granted else "denied",
            "Loudness": settings["volume"],
            "Link": self.values.get("link", "no link"),
            "Greeting": self.arguments.get("greeting", "no greeting"),
        }
        ask = button("Take a photo", lambda: self.phone.request_permission("camera"))
        return Page("About", [*(self.shown(*one) for one in facts.items()), ask])

    def page_words(self):
        merged = View(
            "button", label="Jo Smith\nOnline\n3 unread", on={"tap": self.did("opened chat")}
        )
        views = [
            self.last(),
            button(ODD_TEXT, self.did("paid")),
            fact("Price", "1\u202f200\u00a0kr"),
            fact("Total", "$45.50"),
            fact("Status", "Shipped on Monday"),
            merged,
            *(text(f"Filler {n}", height=120) for n in range(6)),
            text("Small print"),
        ]
        return Page("Receipt", views)


class Mail(App):
    id = "com.example.mail"
    title = "Mail"

    def page_home(self):
        def follow():
            self.phone.launch(Playground.id)
            self.phone.front.open_link("play://welcome")

        return Page(self.title, [button("Confirm your address", follow)])
