// Turns pointing at, tapping and arrowing along the stars into ratings.
import { asksToUndo, save } from "./opinions.js";
import { toast } from "./toast.js";

const SETTLE_MS = 700; // Arrowing from none to five is one rating, not ten.
let settling;
let touched = false;

const widgetOf = (element) => element.closest(".opinion");

function share(stars, event) {
  const { left, width } = stars.getBoundingClientRect();
  return Math.min(1, Math.max(0.01, (event.clientX - left) / width));
}

const halfStarsAt = (stars, event) => Math.ceil(share(stars, event) * 10) / 2;

function rate(slider, stars) {
  clearTimeout(settling);
  delete slider.dataset.adjusting;
  const { book, stars: current } = widgetOf(slider).dataset;
  if (Number(stars) !== Number(current)) save(slider.form, `${book}:stars:${stars}`);
}

function onStars(type, handle) {
  document.addEventListener(type, (event) => {
    const stars = event.target.closest?.(".opinion .stars");
    if (stars) handle(event, stars, stars.querySelector("input"));
  });
}

onStars("pointerdown", (event) => (touched = event.pointerType === "touch"));

onStars("pointermove", (event, stars, slider) => {
  if (event.pointerType === "mouse") slider.value = halfStarsAt(stars, event);
});

onStars("pointerout", (event, stars, slider) => {
  if (!slider.dataset.adjusting) slider.value = widgetOf(stars).dataset.stars;
});

onStars("click", (event, stars, slider) => {
  if (event.target === slider) return; // From a screen reader, which points at nothing.
  if (!touched) return rate(slider, halfStarsAt(stars, event));
  // Half a star is too small for a finger: a tap gives the whole, and a second tap halves it.
  const whole = Math.ceil(share(stars, event) * 5);
  rate(slider, whole === Number(widgetOf(stars).dataset.stars) ? whole - 0.5 : whole);
});

onStars("input", (event, stars, slider) => {
  slider.dataset.adjusting = "yes";
  clearTimeout(settling);
  settling = setTimeout(() => rate(slider, slider.value), SETTLE_MS);
});

onStars("focusout", (event, stars, slider) => {
  if (slider.dataset.adjusting) rate(slider, slider.value);
});

onStars("keydown", (event, stars, slider) => {
  if (event.key === "Enter") {
    event.preventDefault();
    rate(slider, slider.value);
  } else if (asksToUndo(event) && slider.dataset.adjusting) {
    event.preventDefault();
    const widget = widgetOf(slider);
    slider.value = widget.dataset.stars;
    rate(slider, slider.value);
    toast(`Undone. “${widget.getAttribute("aria-label")}” is as it was.`);
  }
});
