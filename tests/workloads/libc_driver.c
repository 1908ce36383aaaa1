/* A data logger on the C library: libm, printf, strtod and qsort. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workload.h"

#define SEPARATE __attribute__((noinline))

enum {
    READINGS = 24
};

static SEPARATE double measure(double time)
{
    return sin(time) * exp(-time / 900) + log(time + 2) * atan2(time, 7) + pow(time, 0.3);
}

static SEPARATE void format(char *line, size_t size, int index, double value)
{
    snprintf(line, size, "%-8s %04d %#x = %.6f (%g)", "channel", index, index, value, sqrt(value));
}

static SEPARATE double parse(const char *line)
{
    return strtod(strchr(line, '=') + 1, NULL);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

uint32_t workload_round(uint32_t round)
{
    double values[READINGS];
    for (int i = 0; i < READINGS; i++) {
        char line[80];
        format(line, sizeof line, i, measure(1 + round + i * 7 % READINGS * 0.37));
        values[i] = parse(line);
    }
    qsort(values, READINGS, sizeof values[0], compare);
    return (uint32_t)(values[READINGS / 2] * 1000);
}
