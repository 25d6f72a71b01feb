// What htmx cannot do alone: follow a found match, run the clock, and tidy up after a move.

const find = (selector) => document.querySelector(selector);

// The default backs off to a minute, which a turn's clock cannot spare.
htmx.config.wsReconnectDelay = () => 500 + Math.random() * 1500;

function tick() {
  for (const clock of document.querySelectorAll("[data-seconds]")) {
    clock.endsAt ??= performance.now() + clock.dataset.seconds * 1000;
    const left = Math.max(0, Math.round((clock.endsAt - performance.now()) / 1000));
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  }
}
setInterval(tick, 500);

let typedAndSent = null;
document.addEventListener("htmx:wsAfterSend", ({ target }) => {
  typedAndSent = target.id === "typed" ? find("#typed [name=action]").value : null;
});

document.addEventListener("htmx:wsAfterMessage", () => {
  if (find("[data-go]")) location.replace(find("[data-go]").href);
  if (find("[data-accepted]")) {
    find("[data-accepted]").remove();
    const box = find("#typed [name=action]");
    if (box?.value === typedAndSent) box.value = "";
  }
  find("#log")?.scrollTo(0, find("#log").scrollHeight);
  tick();
});

document.addEventListener("htmx:wsOpen", () => find("#offline")?.toggleAttribute("hidden", true));
document.addEventListener("htmx:wsClose", () => find("#offline")?.toggleAttribute("hidden", false));

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.baseUrl) return;
  find("#id_base_url").value = target.dataset.baseUrl;
  find("#id_token_parameter").value = target.dataset.tokenParameter;
});
