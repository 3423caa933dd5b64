// Keyboard and focus for the suggestions that htmx puts under the search box.
const form = document.querySelector("form.search");
const box = form.querySelector("input");
const panel = form.querySelector(".suggestions");

form.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && panel.childElementCount) {
    event.preventDefault();
    box.focus();
    panel.replaceChildren();
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && !event.isComposing) {
    event.preventDefault();
    const stops = [box, ...panel.querySelectorAll("a")];
    stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
  }
});

// Safari gives a clicked link no focus, so the panel would close before the click reached it.
panel.addEventListener("mousedown", (event) => event.preventDefault());

// Replacing the link that has the focus would close the panel.
panel.addEventListener("htmx:beforeSwap", () => {
  if (panel.contains(document.activeElement)) box.focus();
});
