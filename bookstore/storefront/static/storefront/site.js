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
