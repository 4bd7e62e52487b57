// Put text on the clipboard. The clipboard API is missing on plain http, so this copies as a
// person does, which takes a selection that is not in a password field.

const putOnClipboard = (text) => {
  const holder = document.createElement("span");
  holder.style = "position: fixed; opacity: 0; user-select: text";
  holder.textContent = "-";
  (document.querySelector(":modal") ?? document.body).append(holder);
  getSelection().selectAllChildren(holder);
  const copy = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("copy", copy, true);
  document.execCommand("copy");
  removeEventListener("copy", copy, true);
  holder.remove();
};
