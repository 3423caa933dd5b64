// Refuses a file that is too big before it is sent, which could take minutes.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.mostBytes) return;
  const tooBig = target.files[0]?.size > Number(target.dataset.mostBytes);
  target.setCustomValidity(tooBig ? target.dataset.tooBig : "");
  target.reportValidity();
});
