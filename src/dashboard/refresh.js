// Fetches the page again every few seconds, and says so when it cannot.

const PERIOD_MILLISECONDS = 2000;
const TIMEOUT_MILLISECONDS = 5000;

let updated = new Date();

/**
 * Replaces only the parts that changed, so that a selection or the focus survives elsewhere.
 * @param {Element} shown
 * @param {Element} fresh
 * @returns {void}
 */
function update(shown, fresh) {
  const parts = [...fresh.children];
  if (parts.length !== shown.children.length) {
    shown.replaceChildren(...parts);
    return;
  }
  parts.forEach((part, index) => {
    if (!part.isEqualNode(shown.children[index])) {
      shown.children[index].replaceWith(part);
    }
  });
}

/** @returns {Promise<Element | null>} */
async function fetchMain() {
  try {
    // A request may not carry a login in its address.
    const address = location.origin + location.pathname;
    const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return response.ok ? page.querySelector("main") : null;
  } catch {
    return null;
  }
}

/** @returns {Promise<void>} */
async function refresh() {
  const [shown, fresh] = [document.querySelector("main"), await fetchMain()];
  if (shown && fresh) {
    update(shown, fresh);
    updated = new Date();
  }
  document.querySelector("#lost")?.toggleAttribute("hidden", fresh !== null);
  document.querySelector("#lost time")?.replaceChildren(updated.toLocaleString());
  setTimeout(refresh, PERIOD_MILLISECONDS);
}

setTimeout(refresh, PERIOD_MILLISECONDS);
