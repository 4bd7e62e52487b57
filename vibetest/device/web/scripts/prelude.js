// Runs before the page's own scripts, since a closed shadow root can be reached only as it is made.

Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
  apply(attach, host, options) {
    const root = Reflect.apply(attach, host, options);
    registry.shadows.set(host, root);
    return root;
  },
});
