// Moves that take several clicks, in a game that is drawn from shared parts.
// The form's data-steps has each listed move with the keys to click, in order.

function showPicks(form, picked) {
  form.picked = picked;
  const moves = Object.entries(JSON.parse(form.dataset.steps));
  const anyOrder = "anyOrder" in form.dataset;
  const takes = (steps, key, at) => (anyOrder ? steps.includes(key) : steps[at] === key);
  const open = moves.filter(([, steps]) => picked.every((key, at) => takes(steps, key, at)));
  for (const button of form.querySelectorAll("[data-key]")) {
    const key = button.dataset.key;
    const onBoard = button.matches(".item");
    const chosen = picked.includes(key);
    const next = anyOrder && chosen ? [] : open.filter(([, steps]) => takes(steps, key, picked.length));
    const completes = next.length === 1 && next[0][1].length === picked.length + 1;
    button.continues = next.length > 0;
    button.disabled = !button.continues && !(onBoard && (chosen || moves.some(([, steps]) => takes(steps, key, 0))));
    button.hidden = !onBoard && button.disabled;
    button.classList.toggle("target", onBoard && button.continues && picked.length > 0 && !anyOrder);
    if (onBoard) button.ariaPressed = chosen;
    Object.assign(button, completes ? { type: "submit", name: "move", value: next[0][0] } : { type: "button", name: "" });
  }
  const whole = open.find(([, steps]) => steps.length === picked.length);
  Object.assign(form.querySelector("[data-done]"), { hidden: !whole, value: whole?.[0] ?? "" });
  form.querySelector("[data-undo]").hidden = !picked.length;
  const offBoard = picked.filter((key) => !form.querySelector(`.item[data-key="${CSS.escape(key)}"]`));
  form.querySelector("output").value = offBoard.join(" ");
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-steps] :is([data-key], [data-undo])");
  if (button?.type !== "button") return;
  event.preventDefault(); // This click may turn the button into one that submits.
  const { form, dataset } = button;
  const picked = form.picked ?? [];
  if ("undo" in dataset) showPicks(form, picked.slice(0, -1));
  else if (button.continues ?? true) showPicks(form, [...picked, dataset.key]);
  else if (picked.includes(dataset.key)) showPicks(form, picked.slice(0, picked.indexOf(dataset.key)));
  else showPicks(form, [dataset.key]);
  if (button.hidden) form.querySelector("[data-key]:enabled")?.focus({ preventScroll: true });
});

function type(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// A drawn keyboard types into the form's field. It leaves the focus alone, so a phone's own stays shut.
document.addEventListener("click", ({ target }) => {
  const letter = target.closest("[data-types]")?.dataset.types;
  if (letter === undefined) return;
  const field = target.closest(".display").querySelector(".form-part [maxlength]");
  type(field, letter ? (field.value + letter).slice(0, field.maxLength) : field.value.slice(0, -1));
});

// The board shows a word while it is typed.
function showEntry(field) {
  const letters = field.closest(".display")?.querySelectorAll(".is-entry b") ?? [];
  letters.forEach((letter, at) => (letter.textContent = field.value[at]?.toUpperCase() ?? ""));
}
document.addEventListener("input", ({ target }) => showEntry(target));

// Where moves are typed, a click on a cell fills in its row and column.
document.addEventListener("click", ({ target }) => {
  const cell = target.closest("[data-fills]");
  if (!cell) return;
  const form = cell.closest(".display").querySelector("[data-cells]");
  const fields = form.querySelectorAll(".row :is(input, button)");
  const filled = form.filled % form.dataset.cells || 0;
  if (!filled) for (const other of cell.form.querySelectorAll("[data-fills]")) other.ariaPressed = false;
  cell.ariaPressed = true;
  cell.dataset.key.split(" ").forEach((value, axis) => type(fields[2 * filled + axis], value));
  form.filled = filled + 1;
  if (form.filled === Number(form.dataset.cells)) fields[2 * form.filled].focus({ preventScroll: true });
});

document.addEventListener("keydown", ({ key }) => {
  const form = key === "Escape" && document.querySelector("[data-steps]");
  if (form) showPicks(form, []);
});
