// The frames of the flame graph that match what the reader typed.

export class Search {
  // Finds the matches from `zoomed` down, longest first.
  constructor(text, zoomed) {
    this.query = text.trim().toLowerCase();
    this.found = [];
    this.seconds = 0;
    this.position = 0;
    const pending = this.query === "" ? [] : [[zoomed, false]];
    while (pending.length > 0) {
      const [node, underMatch] = pending.pop();
      const matches = node.frame.kind !== "rest" && this.matches(node);
      if (matches) {
        this.found.push(node);
        this.seconds += underMatch ? 0 : node.total;
      }
      for (const child of node.children) {
        pending.push([child, underMatch || matches]);
      }
    }
    this.found.sort((a, b) => b.total - a.total || a.id - b.id);
  }

  matches({ frame, children }) {
    if (frame.kind === "rest") {
      return children.some((child) => this.matches(child));
    }
    return (
      this.query !== "" && frame.kind !== "root" && frame.name.toLowerCase().includes(this.query)
    );
  }

  get current() {
    return this.found[this.position];
  }

  step(direction) {
    this.position = (this.position + direction + this.found.length) % this.found.length || 0;
  }
}
