"""Tables for the benchmarks."""


def print_table(headings, rows):
    """Prints a Markdown table, and a blank line after it."""
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print()
