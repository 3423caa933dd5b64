// Arrows for a row of covers, because a mouse cannot swipe. The keyboard scrolls it by focus.
for (const row of document.querySelectorAll(".shelf .row")) {
  const arrows = row.closest(".shelf").querySelectorAll("[data-scroll]");
  const [back, forward] = arrows;
  const update = () => {
    back.disabled = row.scrollLeft < 1;
    forward.disabled = row.scrollLeft + row.clientWidth > row.scrollWidth - 1;
  };
  for (const arrow of arrows) {
    arrow.addEventListener("click", () => {
      row.scrollBy({ left: arrow.dataset.scroll * row.clientWidth * 0.8 });
    });
  }
  // A series opens at the volume whose page this is.
  const current = row.querySelector(`[data-book="${row.closest("[data-current]")?.dataset.current}"]`);
  if (current) row.scrollTo({ left: current.parentElement.offsetLeft - row.clientWidth / 2, behavior: "instant" });
  row.addEventListener("scroll", update, { passive: true });
  new ResizeObserver(update).observe(row);
}
