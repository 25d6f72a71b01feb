// A click in a replay's list of moves sets the slider, which redraws only the stage.

on("click", (event) => {
  const link = event.target.closest("a[data-move]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return; // These open a tab or a window.
  event.preventDefault();
  const scrubber = find("#scrubber");
  scrubber.elements.turn.value = link.dataset.move;
  scrubber.requestSubmit();
  scrubber.scrollIntoView({ block: "nearest" });
});
