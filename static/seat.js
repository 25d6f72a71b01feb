// The seat page: the pause before a turn, what is typed, focus, scrolling and the turn sound.
// It runs after arena.js, and uses its `find`, `findAll` and `on`, and picking.js's `showEntry`.

const CONTROLS = ":is(#table, #moves) :is(button:enabled, input:not([type=hidden]), select, textarea)";
// seat.css hides the page's reply box while the drawing has one of these.
const OWN_TEXT_BOX = "#table :is(textarea, input[type=text], input:not([type]), .form-part input[type=number])";

const pageTitle = document.title;
let turn, focused, typedAndSent;

on("htmx:wsAfterSend", ({ target }) => {
  if (target.id === "typed") typedAndSent = find("#reply").value;
});

on("htmx:wsBeforeMessage", () => {
  if (document.activeElement !== document.body) focused = document.activeElement;
});

on("htmx:wsAfterMessage", ({ detail }) => {
  if (detail.message.startsWith('<p id="notice"')) showAnswer();
  else showState();
});

// The server's answer to a move: that it was accepted, or why not.
function showAnswer() {
  if (!find("[data-accepted]")) {
    bringIntoView([find("#notice")]);
    return;
  }
  find("[data-accepted]").remove();
  if (find("#reply").value === typedAndSent) find("#reply").value = "";
  typedAndSent = null;
  saveDrafts();
}

function showState() {
  const marker = find("[data-turn]");
  const now = marker?.dataset.turn;
  const isNew = now !== turn;
  turn = now;
  restoreDrafts();
  moveDraftToDrawing();
  saveDrafts();
  restoreFocus();
  document.title = now ? `Your turn · ${pageTitle}` : pageTitle;
  if (isNew && now) {
    find("#notice").textContent = "";
    bringTurnIntoView();
    if (find("#sound").checked) chime();
  }
  showNews();
  // The pause starts last, so that a slow device uses none of it up before the turn is shown.
  if (isNew) startPause(Number(marker?.dataset.pause ?? 0));
  showPause();
}

// The pause before a turn

let pause = null;

function startPause(milliseconds) {
  clearTimeout(pause);
  pause = milliseconds && find("#pauses").checked ? setTimeout(endPause, milliseconds) : null;
}

function endPause() {
  pause = null;
  showPause();
}

// `data-turn` marks a turn that can be played now. `disabled` is not used, since it drops focus.
function showPause() {
  find(".match").toggleAttribute("data-paused", pause !== null);
  for (const button of findAll(":is(#table, #moves) button")) button.ariaDisabled = pause ? "true" : null;
  const marker = find("[data-pause]");
  if (marker && pause) delete marker.dataset.turn;
  else if (marker) marker.dataset.turn = turn;
}

// Enter in a form clicks its button, so this covers the keyboard too.
document.addEventListener(
  "click",
  (event) => {
    if (!event.target.closest(".match [aria-disabled]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

on("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches(`${CONTROLS}:not(textarea)`)) event.preventDefault();
});

// What is typed, and focus

// The tab keeps what is typed, through a new drawing or a reload. The drawing's fields belong to one turn.
const DRAFTS = `drafts ${location.pathname}`;
const storedDrafts = () => JSON.parse(sessionStorage[DRAFTS] ?? "{}");
const fields = () => findAll("#table :is(input, select, textarea)[id]");

function saveDrafts() {
  const typed = Object.fromEntries(fields().map(({ id, value, checked }) => [id, { value, checked }]));
  const ofTheTurn = turn ? { turn, typed } : storedDrafts();
  if (find("[data-over]")) sessionStorage.removeItem(DRAFTS);
  else sessionStorage[DRAFTS] = JSON.stringify({ ...ofTheTurn, reply: find("#reply").value });
  showCounts();
}

function restoreDrafts() {
  const drafts = storedDrafts();
  if (!turn || drafts.turn !== turn) return;
  for (const field of fields()) {
    const draft = drafts.typed[field.id];
    if (!draft || (field.value === draft.value && field.checked === draft.checked)) continue;
    Object.assign(field, draft);
    showEntry(field);
  }
}

find("#reply").value = storedDrafts().reply ?? "";

function showCounts() {
  for (const count of findAll("[data-counts]")) {
    const length = [...find(`#${count.dataset.counts}`).value.trim()].length;
    const longest = Number(count.dataset.longest);
    const [used, most, over] = [length, longest, length - longest].map((number) => number.toLocaleString("en"));
    count.textContent = `${used} of ${most} characters${length > longest ? `: ${over} too many` : ""}`;
    count.classList.toggle("notice", length > longest);
  }
}

// What was typed while waiting carries on in the box that takes the reply box's place. A box for
// a number would erase a speech, so that waits for a later turn.
function moveDraftToDrawing() {
  const [reply, box] = [find("#reply"), find(OWN_TEXT_BOX)];
  if (!box || box.value || (reply.matches("textarea") && box.type === "number")) return;
  [box.value, reply.value] = [reply.value, ""];
  if (focused === reply) box.focus({ preventScroll: true });
}

// Enter begins a new line of a speech, but sends a question.
on("keydown", (event) => {
  const { target } = event;
  if (event.key !== "Enter" || event.isComposing || !target.matches("textarea")) return;
  if (!(event.ctrlKey || event.metaKey || "enterSends" in target.dataset)) return;
  event.preventDefault();
  target.form.querySelector(target.id === "reply" ? "button" : "#t-say")?.click();
});

// A keyboard player carries on from where they were, or else from the first control.
function restoreFocus() {
  if (!focused || focused.isConnected || document.activeElement !== document.body) return;
  const same = document.getElementById(focused.id);
  const control = same?.matches("button:enabled, input, select, textarea") ? same : find(CONTROLS);
  control?.focus({ preventScroll: true });
}

// Keeping things in view

const MARGIN = 12;

// Scrolls as little as it can. If the elements do not all fit, the highest is shown.
function bringIntoView(elements) {
  const boxes = elements.map((each) => each.getBoundingClientRect()).filter((box) => box.height);
  if (!boxes.length) return;
  const { offsetTop, height } = visualViewport; // A phone's keyboard covers part of the window.
  const status = find(".status");
  const covered = getComputedStyle(status).position === "sticky" ? status.offsetHeight : 0;
  const above = Math.min(...boxes.map((box) => box.top)) - offsetTop - covered - MARGIN;
  const below = Math.max(...boxes.map((box) => box.bottom)) - offsetTop - height + MARGIN;
  scrollBy(0, Math.min(above, Math.max(0, below)));
}

function bringTurnIntoView() {
  const controls = findAll(CONTROLS);
  if (!controls.length || document.activeElement === find("#reply")) controls.push(find("#typed"));
  bringIntoView([find("#table"), ...controls]);
  bringIntoView(controls);
}

let news;

// The result, or being eliminated, is shown once, wherever the page was scrolled to.
function showNews() {
  const now = find("[data-over]") ? "over" : find("[data-eliminated]") && "eliminated";
  if (now && now !== news) find(".match").scrollIntoView();
  news = now;
}

// Preferences

let audio;
function chime() {
  audio ??= new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio, { gain: 0.15 });
  volume.gain.setTargetAtTime(0, audio.currentTime, 0.08);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.5);
}

find("#sound").checked = localStorage.sound === "true";
find("#pauses").checked = localStorage.pauses !== "false";

on("input", ({ target }) => {
  if (target.matches("#reply, #table *")) saveDrafts();
  if (target.id === "sound" || target.id === "pauses") localStorage[target.id] = target.checked;
  if (target.id === "sound" && target.checked) chime();
});
