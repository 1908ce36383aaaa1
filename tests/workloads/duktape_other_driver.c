/* A script with nothing in common with duktape_driver.c's, to measure a build that was trained on
 * that one: it parses commands, routes over a graph, keeps a queue and makes a checksum. */
#include <duktape.h>

#include "workload.h"

static const char script[] =
    "function Queue() { this.items = []; }\n"
    "Queue.prototype.put = function (item) {\n"
    "  var at = this.items.length;\n"
    "  while (at > 0 && this.items[at - 1].cost < item.cost) { at--; }\n"
    "  this.items.splice(at, 0, item);\n"
    "};\n"
    "function route(links, from) {\n"
    "  var best = {}, queue = new Queue();\n"
    "  queue.put({ node: from, cost: 0 });\n"
    "  while (queue.items.length) {\n"
    "    var step = queue.items.pop();\n"
    "    if (step.node in best) { continue; }\n"
    "    best[step.node] = step.cost;\n"
    "    links[step.node].forEach(function (link) {\n"
    "      queue.put({ node: link.to, cost: step.cost + link.cost });\n"
    "    });\n"
    "  }\n"
    "  return best;\n"
    "}\n"
    "function checksum(text) {\n"
    "  for (var sum = 0, i = 0; i < text.length; i++) {\n"
    "    sum = (sum << 5 ^ sum >>> 3 ^ text.charCodeAt(i)) & 0xffff;\n"
    "  }\n"
    "  return sum;\n"
    "}\n"
    "(function (round) {\n"
    "  var commands = [], links = {}, table = '';\n"
    "  for (var i = 0; i < 32; i++) {\n"
    "    commands.push('link n' + i % 16 + ' n' + (i * 5 + (i >> 4) + round) % 16 + ' ' + i % 7);\n"
    "  }\n"
    "  commands.forEach(function (command) {\n"
    "    var words = command.split(' ');\n"
    "    links[words[1]] = links[words[1]] || [];\n"
    "    links[words[1]].push({ to: words[2], cost: parseInt(words[3], 10) });\n"
    "  });\n"
    "  var costs = route(links, 'n0');\n"
    "  for (var node in costs) { table += node + '=' + costs[node].toString(16) + ';'; }\n"
    "  return checksum(table);\n"
    "})\n";

uint32_t workload_round(uint32_t round)
{
    static duk_context *context;
    if (context == NULL) {
        context = duk_create_heap_default();
        duk_eval_string(context, script);
    }
    duk_dup_top(context);
    duk_push_uint(context, round);
    duk_call(context, 1);
    uint32_t digest = duk_to_uint32(context, -1);
    duk_pop(context);
    return digest;
}
