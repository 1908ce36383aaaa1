// What the reader has chosen lives in the address, so that Back, a reload and a link all keep it.

const listeners = [];
const parameters = () => new URLSearchParams(location.hash.slice(1));

export const setting = (key) => parameters().get(key) ?? "";

// `changes` gives the new value of some settings. An empty one removes its setting.
export function addressWith(changes) {
  const next = parameters();
  for (const [key, value] of Object.entries(changes)) {
    if (value === "") {
      next.delete(key);
    } else {
      next.set(key, value);
    }
  }
  return `#${next}`;
}

function tellListeners() {
  // Only an address that the page made itself has a state.
  const arrived = history.state === null;
  if (arrived) {
    history.replaceState({}, "");
  }
  for (const listener of listeners) {
    const values = JSON.stringify(listener.keys.map(setting));
    if (values !== listener.values) {
      listener.values = values;
      listener.show(arrived);
    }
  }
}

// Typing should not make a step for Back of each letter, so it replaces the last.
export function navigate(changes, { replace = false } = {}) {
  const address = addressWith(changes);
  if (address !== addressWith({})) {
    history[replace ? "replaceState" : "pushState"]({}, "", address);
    tellListeners();
  }
}

// Calls show(arrived) at the start, and when one of these settings changes. `arrived` means that
// the address came from outside the page. Listeners are called in the order in which they came.
export function onSettings(keys, show) {
  listeners.push({ keys, show });
}

// Keeps a text box and a setting equal.
export function bindInput(input, key) {
  input.oninput = () => navigate({ [key]: input.value }, { replace: true });
  onSettings([key], () => {
    if (input.value !== setting(key)) {
      input.value = setting(key);
    }
  });
}

// Makes a link that changes some settings, and keeps the others as they are when it is followed.
export function bindLink(link, changes) {
  link.href = addressWith(changes);
  link.onclick = (event) => {
    link.href = addressWith(changes);
    if (!(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      navigate(changes);
    }
  };
  return link;
}

export function followAddress() {
  addEventListener("hashchange", tellListeners);
  tellListeners();
}
