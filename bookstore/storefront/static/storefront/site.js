// Everything here improves on pages that already work without it.
import "./engagement.js";
import "./opinions.js";
import "./rows.js";
import "./stars.js";
import { toast } from "./toast.js";

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    toast("That did not load. Check your connection and try again.", { failed: true });
  });
}

// Back brings a list with its form as it was left, which is with the choices for the next list.
// A form with hx-get changes its own page, so the two agree.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  for (const form of document.querySelectorAll("form:not([method=post], [hx-get])")) form.reset();
});
