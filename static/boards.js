// Clicks on a board that take two steps: a chess piece, then its square, and for a pawn on the
// last rank what it becomes. htmx replaces the drawing, so the listener is on the document.

function choosePiece(board, piece) {
  const targets = piece?.dataset.targets.split(" ") ?? [];
  for (const each of board.querySelectorAll("[data-targets]")) each.ariaPressed = each === piece;
  for (const square of board.querySelectorAll("[data-square][name=action]")) {
    square.disabled = !targets.includes(square.dataset.square);
    square.value = square.disabled ? "" : `[${piece.dataset.square}${square.dataset.square}]`;
  }
  board.querySelector(".promotion")?.toggleAttribute("hidden", true);
}

function offerPromotion(board, move) {
  const choices = board.querySelectorAll("[data-promotion]");
  for (const choice of choices) choice.value = move.replace("]", `${choice.dataset.promotion}]`);
  board.querySelector(".promotion").hidden = false;
  choices[0].focus();
}

document.addEventListener("click", (event) => {
  const square = event.target.closest("[data-square]");
  if (!square) return;
  const board = square.closest(".board");
  const chosen = board.querySelector("[aria-pressed=true]");
  if (!square.value) {
    choosePiece(board, square.dataset.targets && square !== chosen ? square : null);
  } else if (chosen.hasAttribute("data-promotes")) {
    event.preventDefault();
    offerPromotion(board, square.value);
  }
});

document.addEventListener("keydown", ({ key }) => {
  const chosen = key === "Escape" && document.querySelector(".chess [aria-pressed=true]");
  if (!chosen) return;
  chosen.focus();
  choosePiece(chosen.closest(".board"), null);
});
