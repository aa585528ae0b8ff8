// Added to each page by `serve`: reloads after a good build, and shows the errors of a bad one.
(() => {
  const generation = document.currentScript?.dataset.generation;
  const overlay = document.createElement("pre");
  overlay.id = "offtarget-errors";
  overlay.setAttribute("role", "alert");
  overlay.style.cssText =
    "position:fixed;inset:auto 1rem 1rem;z-index:99;max-height:60vh;margin:0;padding:1rem;" +
    "overflow:auto;white-space:pre-wrap;font:14px/1.5 ui-monospace,monospace;" +
    "color:#fff;background:#4a1010;border-radius:8px";

  function connect() {
    const socket = new WebSocket(`ws://${location.host}/.offtarget/events`);
    socket.addEventListener("message", (event) => {
      /** @type {{generation: string, errors: string[], hasSite: boolean}} */
      const state = JSON.parse(event.data);
      if (state.generation !== generation) location.reload();
      const lead = state.hasSite ? "This is the last good site." : "No site has been built yet.";
      overlay.textContent = [`The catalog has errors. ${lead}`, ...state.errors].join("\n\n");
      if (state.errors.length > 0) document.body.append(overlay);
      else overlay.remove();
    });
    socket.addEventListener("close", () => setTimeout(connect, 1000));
  }
  connect();
})();
