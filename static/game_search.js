// The search and filters of /play/. They hide cards instead of reloading, so ticked games stay ticked.
// The address holds them, so that Back and a reload bring them back.
// matches/pages/game_search.py gives each card its words, and has the same rule for /games/.

{
  const filters = [...document.querySelectorAll("[data-filter]")];
  const cards = [...document.querySelectorAll("[data-words]")];
  const parameter = ({ dataset }) => (dataset.filter === "words" ? "q" : dataset.filter);

  const PLAYERS = /\b(\d+|single|multi|one|two|three|four|five|six|seven|eight|nine|ten) ?(?:play\w*|people|persons?)\b/g;
  const stems = (text) => {
    const plain = text.normalize("NFKD").toLowerCase().replace(/['`\u2019\u0300-\u036f]/g, "");
    const joined = (plain.match(/[\p{L}\p{N}]+/gu) ?? []).join(" ").replace(PLAYERS, "$1player");
    return (joined.match(/\S+/g) ?? []).map((word) => (word.length > 3 ? word.replace(/s$/, "") : word));
  };

  const show = () => {
    const chosen = filters.filter((filter) => filter.value.trim());
    for (const card of cards) {
      const fits = ({ dataset, value }) => stems(value).every((stem) => ` ${card.dataset[dataset.filter]}`.includes(` ${stem}`));
      card.hidden = !chosen.every(fits);
    }
    document.querySelector("#more").open = chosen.length > 0;
    document.querySelector("#no-game").hidden = cards.some((card) => !card.hidden);
  };

  for (const filter of filters) {
    filter.addEventListener("input", () => {
      const address = new URL(location);
      if (filter.value) address.searchParams.set(parameter(filter), filter.value);
      else address.searchParams.delete(parameter(filter));
      history.replaceState(history.state, "", address);
      show();
    });
  }

  // A browser restores form fields after scripts have run, and before this event.
  addEventListener("pageshow", () => {
    const asked = new URLSearchParams(location.search);
    for (const filter of filters) {
      filter.value = asked.get(parameter(filter)) ?? filter.value;
      if (filter.selectedIndex === -1) filter.value = "";
    }
    if (filters.some((filter) => filter.value)) show();
  });
}
