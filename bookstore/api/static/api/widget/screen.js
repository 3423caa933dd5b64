// The clipboard is only offered to secure pages. Elsewhere, a click on the snippet selects it.
document.addEventListener("click", async ({ target }) => {
  if (target.id !== "copy") return;
  const snippet = document.getElementById("snippet");
  getSelection().selectAllChildren(snippet);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(snippet.textContent);
  target.textContent = "Copied";
});
