const dialog = document.querySelector("dialog");

function reveal(id) {
  const target = document.getElementById(id);
  if (target?.tagName === "DETAILS") target.open = true;
}

document.addEventListener("click", ({ target }) => {
  const shot = target.closest(".shot");
  if (dialog.open) {
    dialog.close();
  } else if (shot) {
    dialog.replaceChildren(shot.cloneNode(true));
    dialog.showModal();
  } else {
    reveal(target.closest("a")?.hash.slice(1));
  }
});
reveal(location.hash.slice(1));
