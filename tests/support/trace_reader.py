"""Reads Trace Event JSON with the engine of Chrome's DevTools, which comes from npm."""

import json

import pytest

from support.tools import BUILD, run

ENGINE = "@paulirish/trace_engine"
VERSION = "0.0.72"

SCRIPT = f"""
import {{ analyzeTrace }} from "{ENGINE}/analyze-trace.mjs";
const {{ parsedTrace }} = await analyzeTrace(process.env.TRACE);
const threads = {{}};
function add(paths, node, above) {{
  const path = above + node.entry.name;
  const [total, self] = paths[path] ?? [0, 0];
  paths[path] = [total + (node.entry.dur ?? 0), self + node.selfTime];
  node.children.forEach((child) => add(paths, child, path + "/"));
}}
for (const each of parsedTrace.data.Renderer.processes.values()) {{
  for (const {{ name, tree }} of each.threads.values()) {{
    threads[name] ??= {{}};
    tree?.roots.forEach((root) => add(threads[name], root, ""));
  }}
}}
console.log(JSON.stringify(threads));
"""


def read_trace(path):
    """For each thread and each path of nested slices, the total and the own time in us."""
    folder = BUILD / "trace-reader"
    if not (folder / "node_modules" / ENGINE).exists():
        run("npm", "install", "--ignore-scripts", "--prefix", folder, f"{ENGINE}@{VERSION}")
    done = run("env", f"TRACE={path}", "node", "--input-type=module", "-e", SCRIPT, cwd=folder)
    return {
        thread: {name: pytest.approx(tuple(times), abs=0.003) for name, times in paths.items()}
        for thread, paths in json.loads(done.stdout).items()
    }
