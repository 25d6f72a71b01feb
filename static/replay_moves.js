// A replay's list of moves. The slider and the choice of seat redraw only the stage, so the list's
// links have to follow them here.

{
  const scrubber = document.querySelector("#scrubber");
  const links = document.querySelectorAll("a[data-move]");

  scrubber.elements.as.addEventListener("input", ({ target }) => {
    for (const link of links) link.search = new URLSearchParams({ turn: link.dataset.move, as: target.value });
  });

  for (const link of links) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return; // These open a tab or a window.
      event.preventDefault();
      scrubber.elements.turn.value = link.dataset.move;
      scrubber.requestSubmit();
      scrubber.scrollIntoView({ block: "nearest" });
    });
  }
}
