/* A script that sorts, matches text, builds objects, converts JSON and throws. */
#include <duktape.h>
#include <stdio.h>
#include <stdlib.h>

#include "workload.h"

static const char script[] =
    "var seed = 1;\n"
    "function random(limit) { seed = seed * 16807 % 2147483647; return seed % limit; }\n"
    "function Reading(id) { this.name = 'sensor-' + id; this.value = random(4000) / 8; }\n"
    "Reading.prototype.check = function () {\n"
    "  if (this.value > 450) { throw new RangeError(this.name + ' is too high'); }\n"
    "  return this.value;\n"
    "};\n"
    "function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }\n"
    "function primes(limit) {\n"
    "  var composite = [], found = 0;\n"
    "  for (var i = 2; i < limit; i++) {\n"
    "    if (composite[i]) { continue; }\n"
    "    found++;\n"
    "    for (var j = i * i; j < limit; j += i) { composite[j] = true; }\n"
    "  }\n"
    "  return found;\n"
    "}\n"
    "(function (round) {\n"
    "  var readings = [], digits = {}, sum = fibonacci(10) + primes(150 + round % 50);\n"
    "  for (var i = 0; i < 24; i++) { readings.push(new Reading(random(1000))); }\n"
    "  readings.sort(function (a, b) { return a.value - b.value; });\n"
    "  readings.forEach(function (reading) {\n"
    "    try { sum += Math.sqrt(reading.check()); } catch (e) { sum += e.message.length; }\n"
    "  });\n"
    "  var text = JSON.stringify(readings.slice(0, 8));\n"
    "  text.replace(/sensor-(\\d)\\d*/g, function (all, first) {\n"
    "    digits[first] = (digits[first] || 0) + 1;\n"
    "    return all.toUpperCase();\n"
    "  });\n"
    "  var names = JSON.parse(text).map(function (reading) { return reading.name; });\n"
    "  return sum + Object.keys(digits).length + names.join(' ').split('-').length;\n"
    "})\n";

static void fatal(void *context, const char *message)
{
    (void)context;
    puts(message);
    exit(1);
}

uint32_t workload_round(uint32_t round)
{
    static duk_context *context;
    if (context == NULL) {
        context = duk_create_heap(NULL, NULL, NULL, NULL, fatal);
        duk_eval_string(context, script);
    }

    duk_dup_top(context);
    duk_push_uint(context, round);
    duk_call(context, 1);
    uint32_t digest = duk_to_uint32(context, -1);
    duk_pop(context);
    return digest;
}
