// The model form: what Test and Save show while they wait, and when they get no answer.

{
  const form = document.querySelector(".model-form");
  const showInTrial = (name) =>
    form.querySelector("#trial").replaceChildren(form.querySelector(`#trial-${name}`).content.cloneNode(true));

  // Signing in again in another tab changes the CSRF token, which would get this form refused.
  const refreshCsrfToken = () => {
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
    if (token) form.elements.csrfmiddlewaretoken.value = token;
  };

  const showSaving = (saving) => {
    form.querySelector(".primary").disabled = saving;
    form.querySelector("#saving").hidden = !saving;
  };

  if (form) {
    form.addEventListener("click", refreshCsrfToken, { capture: true });
    form.addEventListener("submit", () => showSaving(true));
    addEventListener("pageshow", () => showSaving(false));

    form.addEventListener("htmx:beforeRequest", () => showInTrial("running"));
    form.addEventListener("htmx:sendError", () => showInTrial("unanswered"));
    form.addEventListener("htmx:responseError", ({ detail }) =>
      showInTrial([401, 403].includes(detail.xhr.status) ? "signed-out" : "unanswered"),
    );
  }
}
