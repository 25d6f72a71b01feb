// What htmx cannot do alone: clocks, keeping what is typed, the turn sound and keys.

const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const on = (event, handler) => document.addEventListener(event, handler);

// Clocks

const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function tick() {
  for (const clock of findAll("[data-seconds]")) {
    clock.endsAt ??= Date.now() + clock.dataset.seconds * 1000;
    const left = Math.max(0, Math.round((clock.endsAt - Date.now()) / 1000));
    clock.textContent = minutes(left);
    clock.classList.toggle("notice", left < 20);
  }
  for (const clock of findAll("[data-waited]")) {
    clock.textContent = minutes(Math.floor(performance.now() / 1000));
  }
}
setInterval(tick, 500);

// The socket

// htmx's default reconnect delay grows to a minute, which would use up a turn's clock.
htmx.config.wsReconnectDelay = () => 500 + Math.random() * 1500;

let socket = null;
on("htmx:wsOpen", ({ detail }) => {
  socket = detail.socketWrapper;
  find("#offline")?.toggleAttribute("hidden", true);
});
on("htmx:wsClose", () => find("#offline")?.toggleAttribute("hidden", false));
addEventListener("offline", () => find("#offline")?.toggleAttribute("hidden", false));
// A socket can look open long after its network went away. Sending a ping reveals that.
addEventListener("online", () => {
  find("#offline")?.toggleAttribute("hidden", true);
  socket?.send('{"command": "ping"}');
});

let typedAndSent = null;
on("htmx:wsAfterSend", ({ target }) => {
  if (target.id === "typed") typedAndSent = find("#reply").value;
});

// Updates to the seat page

const title = document.title;
let turn, drafts, focused;

on("htmx:wsBeforeMessage", () => {
  drafts = findAll("#table :is(input, select, textarea)[id]");
  if (document.activeElement !== document.body) focused = document.activeElement;
});

on("htmx:wsAfterMessage", () => {
  if (find("[data-go]")) location.replace(find("[data-go]").href);
  if (find("[data-accepted]")) {
    find("[data-accepted]").remove();
    if (find("#reply").value === typedAndSent) find("#reply").value = "";
    typedAndSent = null;
  }
  const now = find("[data-turn]")?.dataset.turn;
  if (now === turn) restoreDrafts();
  else if (now && find("#sound")?.checked) chime();
  turn = now;
  document.title = now ? `Your turn · ${title}` : title;
  restoreFocus();
  showLatest();
  tick();
});

function restoreDrafts() {
  for (const old of drafts) {
    const fresh = document.getElementById(old.id);
    if (fresh && fresh !== old) Object.assign(fresh, { value: old.value, checked: old.checked });
  }
}

// A keyboard player carries on from where they were, or else from the first control.
function restoreFocus() {
  if (!focused || focused.isConnected || document.activeElement !== document.body) return;
  const same = document.getElementById(focused.id);
  const control = same?.matches("button:enabled, input, select, textarea")
    ? same
    : find(":is(#table, #moves) :is(button:enabled, input:not([type=hidden]), select, textarea)");
  control?.focus({ preventScroll: true });
}

function showLatest() {
  find("#log")?.scrollTo(0, find("#log").scrollHeight);
}
on("htmx:afterSettle", showLatest);
showLatest();

// The turn sound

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

if (find("#sound")) find("#sound").checked = localStorage.sound === "true";

// Forms

on("input", ({ target }) => {
  if (target.id === "sound") {
    localStorage.sound = target.checked;
    if (target.checked) chime();
  }
});

on("click", ({ target }) => {
  if (target.id === "link") target.select();
  if (target.dataset.step) stepReplay(Number(target.dataset.step));
  if (target.dataset.baseUrl) {
    find("#id_base_url").value = target.dataset.baseUrl;
    find("#id_api").value = target.dataset.api;
    find("#id_token_parameter").value = target.dataset.tokenParameter;
  }
});

// The replay

function stepReplay(moves) {
  const slider = find("#scrubber [type=range]");
  slider.value = Number(slider.value) + moves;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

on("keydown", (event) => {
  const moves = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const taken = event.altKey || event.metaKey || event.target.matches("input, select, textarea");
  if (moves && find("#scrubber") && !taken) stepReplay(moves);
});
