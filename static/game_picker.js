// The search box above a track's games, and the line below them that says which are ticked.

for (const picker of document.querySelectorAll(".game-picker")) {
  const search = picker.querySelector("[type=search]");
  const labels = [...picker.querySelectorAll("label")];
  const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

  const show = () => {
    const words = search.value.split(" ").map(letters);
    for (const label of labels) {
      label.parentElement.hidden = !words.every((word) => letters(label.textContent).includes(word));
    }
    const ticked = labels.filter((label) => label.control.checked).map((label) => label.textContent.trim());
    const noneFits = labels.every((label) => label.parentElement.hidden);
    picker.querySelector("[role=status]").textContent =
      (noneFits ? "No game for two or more has that name. " : "") + (ticked.length ? `Ticked: ${ticked.join("; ")}` : "");
  };

  picker.addEventListener("input", show);
  addEventListener("pageshow", show);
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.preventDefault(); // It would save the whole form.
  });
}
