// <grundy-shelf>: one of Grundy's shelves, on any page. Text is only ever set as text, and no style
// or markup is parsed from a string in the page, so a strict content policy lets all of it run.
// The server calls this function with the stylesheet and the addresses of the covers' artwork.
function embed({ styles, motifs, fonts }) {
  if (customElements.get("grundy-shelf") || !("adoptedStyleSheets" in document)) return;
  const grundy = new URL(document.currentScript.src).origin;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);

  const OPTIONS = ["limit", "strategy", "genre", "age", "language", "max-price", "in-stock"];
  const WAIT_MS = 8000;
  const SVG = "http://www.w3.org/2000/svg";

  function make(tag, attributes, ...children) {
    const node = document.createElementNS(["svg", "use"].includes(tag) ? SVG : "http://www.w3.org/1999/xhtml", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  }

  const listOf = (text) => text.split(",").map((item) => item.trim()).filter(Boolean);

  async function call(path, { body, authorization, ...options } = {}) {
    const headers = { ...(authorization && { authorization }), ...(body && { "content-type": "application/json" }) };
    const response = await fetch(`${grundy}/api/v1/${path}`, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
      headers,
      credentials: "omit",
      referrerPolicy: "strict-origin",
      signal: AbortSignal.timeout(WAIT_MS),
      ...options,
    });
    if (response.status === 204) return null;
    const answer = await response.json();
    if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
    return answer;
  }

  // Fetched only once a book turns out to have no picture. A page cannot <use> another site's SVG.
  let artwork;
  function loadArtwork() {
    const drawings = new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open("GET", grundy + motifs);
      request.onloadend = () => resolve(request.responseXML?.documentElement);
      request.send();
    });
    const faces = Object.entries(fonts).map(async ([style, path]) =>
      document.fonts.add(await new FontFace("Grundy Serif", `url("${grundy + path}")`, { style, weight: 600 }).load()),
    );
    return { drawings, faces: Promise.allSettled(faces) };
  }

  function priceOf(offer, language) {
    if (!offer?.price) return "";
    const format = (locale) => Number(offer.price).toLocaleString(locale, { style: "currency", currency: offer.currency });
    try {
      return format(language || undefined);
    } catch {
      return format(); // The page's lang is no language tag.
    }
  }

  function linkTo(book, recommendationId) {
    const link = new URL(/^https?:\/\//i.test(book.product_url) ? book.product_url : book.url);
    link.search += `${link.search ? "&" : ""}recommendation_id=${encodeURIComponent(recommendationId)}`;
    return link;
  }

  class Shelf extends HTMLElement {
    static observedAttributes = ["book", "basket", "shelf", "reader", "signature", "heading", ...OPTIONS];

    #root = this.attachShadow({ mode: "open" });
    #heading = make("h2", { id: "heading", part: "heading", dir: "auto" });
    #books = make("ul", { part: "books", role: "list" });
    #arrows = make("div", { class: "arrows" }, this.#arrow(-1, "Earlier books"), this.#arrow(1, "More books"));
    #words = make("input", { type: "search", maxlength: 200, part: "input", "aria-labelledby": "heading", placeholder: "A funny book about the sea" });
    #understood = make("p", { class: "understood", role: "status" });
    #form = make("form", { role: "search" }, this.#words, make("button", { part: "button" }, "Find"), this.#understood);
    #section = make("section", { "aria-labelledby": "heading" }, make("header", {}, this.#heading, this.#arrows), this.#form, this.#books);
    #drawings = make("div", { class: "drawings", "aria-hidden": true });
    #watcher = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && this.#seen(), { threshold: 0.3 });
    #turn = 0;
    #shown;

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [sheet];
      this.#root.append(this.#section, this.#drawings);
      this.#form.addEventListener("submit", (event) => {
        event.preventDefault();
        this.#load();
      });
      this.#books.addEventListener("scroll", () => this.#setArrows(), { passive: true });
      new ResizeObserver(() => this.#setArrows()).observe(this.#books);
    }

    connectedCallback() {
      this.#load();
    }

    attributeChangedCallback(name, before, now) {
      if (this.#turn && before !== now) this.#load();
    }

    #value(name) {
      return this.getAttribute(name)?.trim() ?? "";
    }

    async #load() {
      const turn = ++this.#turn;
      const isBox = this.#value("shelf") === "discover";
      this.#form.hidden = !isBox;
      await null; // Attributes that are set together are one change.
      if (turn !== this.#turn) return;
      const words = isBox ? this.#words.value.trim() : "";
      const [reader, signature] = [this.#value("reader"), this.#value("signature")];
      let authorization = reader && signature && `Signature ${signature}:${encodeURIComponent(reader)}`;
      let shelf;
      try {
        shelf = await this.#fetch(words, authorization).catch((error) => {
          // A stale signature costs a customer their own shelf, but not those that anyone may see.
          if (error.status !== 401 || this.#name(authorization) === "for-you") throw error;
          console.warn(`grundy-shelf: ${error.message}`);
          return this.#fetch(words, (authorization = ""));
        });
      } catch (error) {
        if (error.status !== 404) console.warn(`grundy-shelf: ${error.message}`);
      }
      if (turn !== this.#turn) return;
      this.#show(shelf, authorization, isBox);
      if (words) this.#explain(shelf);
    }

    // "" when the shelf is for a book or a basket, even a blank one.
    #name(signed) {
      if (this.hasAttribute("book") || this.hasAttribute("basket")) return "";
      const name = this.#value("shelf") || "for-you";
      return name === "discover" || (name === "for-you" && !signed) ? "popular" : name;
    }

    async #fetch(words, authorization) {
      const options = { limit: 12, count_view: false };
      for (const name of OPTIONS.filter((name) => this.#value(name))) options[name.replace("-", "_")] = this.#value(name);
      if (this.getAttribute("in-stock") === "") options.in_stock = true;
      if (options.genre) options.genre = listOf(options.genre);
      if (words) options.q = words;
      const query = new URLSearchParams(Object.entries(options).flatMap(([name, values]) => [values].flat().map((value) => [name, value])));
      const get = (path) => call(`${path}/?${query}`, { authorization });

      const [name, book, basket] = [this.#name(authorization), this.#value("book"), [...new Set(listOf(this.#value("basket")))]];
      if (words) return get("discover");
      if (name) return get(`${authorization ? "me/" : ""}shelves/${encodeURIComponent(name)}`);
      if (book) return get(`books/${encodeURIComponent(book)}/similar`);
      if (!basket.length) return null;
      const shelf = await call("recommendations/", { body: { ...options, basket }, authorization });
      // To the API a basket is as good as bought.
      for (const { reason } of shelf.results) if (reason.kind === "bought" && reason.book) reason.text = `Goes with ${reason.book.title}`;
      return shelf.unknown.length < basket.length ? { ...shelf, title: "To go with your basket" } : null;
    }

    #show(shelf, authorization, isBox) {
      const picks = shelf?.results ?? [];
      this.#shown = { id: shelf?.recommendation_id, authorization, visit: Math.random().toString(36).slice(2) };
      this.#section.hidden = !picks.length && !(isBox && this.#words.value);
      this.#heading.textContent = this.#value("heading") || (isBox ? "Find your next book" : shelf?.title);
      this.#understood.replaceChildren();
      this.#books.replaceChildren(...picks.map((pick) => this.#card(pick)));
      this.#books.scrollLeft = 0;
      this.#setArrows();
      this.#watcher.disconnect();
      if (picks.length) this.#watcher.observe(this.#books);
      this.dispatchEvent(new CustomEvent("grundy-load", { bubbles: true, detail: { books: picks.length } }));
    }

    // What was read out of the words, each of which can be taken off again.
    #explain(shelf) {
      for (const { label, q_without } of shelf?.understood ?? []) {
        const chip = make("button", { type: "button", "aria-label": `Remove ${label}` }, `${label} ×`);
        chip.addEventListener("click", () => {
          this.#words.value = q_without;
          this.#words.focus();
          this.#load();
        });
        this.#understood.append(chip);
      }
      const count = shelf?.results.length;
      this.#understood.append(shelf ? (count ? `${count} to try` : "Nothing fits. Try fewer words.") : "That did not work. Please try again.");
    }

    #card({ book, reason }) {
      const line = (name, text) => make("span", { class: name, part: name, dir: "auto" }, text ?? "");
      const price = book.in_stock ? priceOf(book.offer, this.closest("[lang]")?.lang) : "Out of stock";
      const link = make("a", { href: linkTo(book, this.#shown.id), part: "card" }, this.#cover(book), line("title", book.title), line("author", book.byline), line("price", price));
      const clicked = (event) => {
        if (event.button > 1) return;
        this.#report("clicked", book.id);
        this.dispatchEvent(new CustomEvent("grundy-click", { bubbles: true, detail: { book, recommendation_id: this.#shown.id } }));
      };
      link.addEventListener("click", clicked);
      link.addEventListener("auxclick", clicked);
      return make("li", {}, link, line("reason", reason.text));
    }

    #cover({ cover_url, generated_cover: design }) {
      const cover = make("span", { class: `cover ${design.classes}`, part: "cover", "aria-hidden": true });
      const draw = async () => {
        artwork ??= loadArtwork();
        const drawings = await artwork.drawings;
        if (drawings && !this.#drawings.firstChild) this.#drawings.append(document.importNode(drawings, true));
        cover.replaceChildren(make("svg", { viewBox: "0 0 200 300" }, make("use", { href: `#${design.motif}` })));
        await artwork.faces; // Lettering that changed its typeface would move.
        cover.append(make("span", {}, make("b", { dir: "auto" }, design.title), make("i", { dir: "auto" }, design.author)));
      };
      if (cover_url) {
        cover.append(make("img", { alt: "", loading: "lazy", referrerpolicy: "no-referrer", src: cover_url }));
        cover.firstChild.addEventListener("error", draw);
      } else {
        draw();
      }
      return cover;
    }

    // For a mouse. The keyboard moves through the books themselves.
    #arrow(way, label) {
      const button = make("button", { type: "button", tabindex: -1, "aria-label": label, part: "button", disabled: "" });
      button.addEventListener("click", () => {
        const forward = getComputedStyle(this).direction === "rtl" ? -way : way;
        this.#books.scrollBy(forward * this.#books.clientWidth * 0.8, 0);
      });
      return button;
    }

    #setArrows() {
      const { scrollLeft, scrollWidth, clientWidth } = this.#books;
      this.#arrows.firstChild.disabled = Math.abs(scrollLeft) < 8;
      this.#arrows.lastChild.disabled = Math.abs(scrollLeft) + clientWidth > scrollWidth - 8;
    }

    #seen() {
      this.#watcher.disconnect();
      this.#report("shown");
    }

    #report(outcome, book_id) {
      if (this.hasAttribute("preview")) return;
      const { id, visit, authorization } = this.#shown;
      const body = { recommendation_id: id, outcome, book_id, visit };
      call("clicks/", { body, authorization, keepalive: true })
        .catch((error) => error.status === 401 && call("clicks/", { body, keepalive: true }))
        .catch(() => {});
    }
  }

  customElements.define("grundy-shelf", Shelf);
}
