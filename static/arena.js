// What htmx cannot do alone: clocks, outages and keys. seat.js has the seat page's own.

const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const on = (event, handler) => document.addEventListener(event, handler);

// Clocks

const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function tick() {
  // The site adds its own outages to the clock, but not those of the visitor's network.
  const stopped = find("[data-outage]") && navigator.onLine;
  for (const clock of findAll("[data-seconds]")) {
    clock.endsAt ??= Date.now() + clock.dataset.seconds * 1000;
    const left = Math.max(0, Math.round((clock.endsAt - Date.now()) / 1000));
    clock.textContent = stopped ? "–:––" : minutes(left);
    clock.classList.toggle("notice", left < 20 && !stopped);
  }
  for (const clock of findAll("[data-waited]")) {
    clock.textContent = minutes(Math.floor(performance.now() / 1000));
  }
}
setInterval(tick, 500);
on("htmx:afterSwap", tick);

// The socket

// htmx's default reconnect delay grows to a minute, which would use up a turn's clock.
htmx.config.wsReconnectDelay = () => 500 + Math.random() * 1500;

const ALL_WELL = "<!-- all well -->";
const QUIET_SECONDS = 3;
const OUTAGE_SECONDS = 7;

let socket = null;
let isOpen = false;
let silentSeconds = 0;

function showOutage(shown) {
  find("[ws-connect]")?.toggleAttribute("data-outage", shown);
  find("#offline")?.toggleAttribute("hidden", !shown);
  tick();
}

on("htmx:wsOpen", ({ detail }) => {
  [socket, isOpen, silentSeconds] = [detail.socketWrapper, true, 0];
  showOutage(false);
});
on("htmx:wsClose", () => {
  isOpen = false;
  showOutage(true);
});
addEventListener("offline", () => showOutage(true));
// A socket can look open long after its network went away. Sending a ping reveals that.
addEventListener("online", () => {
  showOutage(!isOpen);
  socket?.send('{"command": "ping"}');
});

// A site that is frozen, or has lost its database, keeps its sockets open and says nothing.
setInterval(() => {
  if (!isOpen || !find("[data-checked]") || find("[data-over]")) return;
  silentSeconds += 1;
  if (silentSeconds % QUIET_SECONDS === 0) socket.send('{"command": "check"}');
  if (silentSeconds >= OUTAGE_SECONDS) showOutage(true);
}, 1000);

// htmx would store up the queue page's polls during an outage, and send them all at once.
on("htmx:wsConfigSend", (event) => {
  if (event.detail.parameters.command === "count" && find("[data-outage]")) event.preventDefault();
});

on("htmx:wsBeforeMessage", (event) => {
  silentSeconds = 0;
  showOutage(!navigator.onLine);
  if (event.detail.message === ALL_WELL) event.preventDefault();
});

on("htmx:wsAfterMessage", () => {
  if (find("[data-go]")) location.replace(find("[data-go]").href);
  showLatest();
  tick();
});

function showLatest() {
  find("#log")?.scrollTo(0, find("#log").scrollHeight);
}
on("htmx:afterSettle", showLatest);
showLatest();

// A part of a page that is fetched again keeps its folds as the reader left them.

const folds = new Map();
on("click", ({ target }) => {
  const fold = target.closest("summary")?.parentElement;
  if (fold?.matches(".fold")) folds.set(fold.id, !fold.open);
});
on("htmx:afterSwap", () => {
  for (const [id, open] of folds) document.getElementById(id)?.toggleAttribute("open", open);
});

// Forms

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
