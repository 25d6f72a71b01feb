// At /play/, each card says how strong the chosen level is in its game, or why the game lacks it.

{
  const opponent = document.querySelector("#id_opponent");

  const show = () => {
    const level = Number(opponent.value.match(/^house-level-(\d+)-bot/)?.[1]);
    for (const note of document.querySelectorAll("[data-levels]")) {
      const levels = note.dataset.levels.split(" ").filter(Boolean);
      const points = levels[level - 1];
      const lack = levels.length ? `It goes up to level ${levels.length}.` : "It has no levels.";
      const strength = points === "?" ? "has not been rated here" : `is ${points} Elo here`;
      note.textContent = points ? `Level ${level} of ${levels.length} ${strength}.` : note.dataset.off || lack;
      note.classList.toggle("notice", !points);
      note.hidden = !level;
    }
  };

  opponent.addEventListener("input", show);
  addEventListener("pageshow", show);
}
