// The address names what is shown, as in #result=mutex&run=2&step=7. Choosing an entry or a run
// follows a link, so Back returns to the one before. Moving within a run only rewrites the address.

function addressOf(key, run = 0, step = undefined) {
  const slash = key.indexOf("/");
  const parts = new URLSearchParams([[key.slice(0, slash), key.slice(slash + 1)]]);
  if (run > 0) parts.append("run", run + 1);
  if (step !== undefined) parts.append("step", step);
  return `#${parts}`;
}

/** The key is null if the address names nothing. */
function readAddress() {
  const [first, ...rest] = new URLSearchParams(location.hash.slice(1));
  const { run = "", step = "" } = Object.fromEntries(rest);
  const number = (text) => (/^\d+$/.test(text) ? Number(text) : undefined);
  return { key: first?.join("/") ?? null, run: (number(run) ?? 1) - 1, step: number(step) };
}

/** Browsers limit how often the address may change, so it follows the steps with a delay. */
const bookmark = {
  set(address) {
    this.drop();
    this.pending = address;
    this.replaces = location.hash;
    this.timer = setTimeout(() => this.write(), 300);
  },
  write() {
    // Back may have changed the address, with its event still to come.
    if (this.pending && location.hash === this.replaces) {
      history.replaceState(null, "", this.pending);
    }
    this.drop();
  },
  drop() {
    clearTimeout(this.timer);
    this.pending = null;
  },
};

