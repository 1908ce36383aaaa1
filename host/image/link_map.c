#include "image/link_map.h"

#include <ctype.h>
#include <string.h>

static bool starts_with(struct map_text text, const char *start)
{
    return text.length >= strlen(start) && memcmp(text.start, start, strlen(start)) == 0;
}

static struct map_text take(struct map_text *text, size_t length)
{
    struct map_text taken = {text->start, length};
    text->start += length;
    text->length -= length;
    return taken;
}

static struct map_text trimmed(struct map_text text)
{
    while (text.length > 0 && isspace((unsigned char)text.start[0])) {
        take(&text, 1);
    }
    while (text.length > 0 && isspace((unsigned char)text.start[text.length - 1])) {
        text.length--;
    }
    return text;
}

static struct map_text take_line(struct map_text *text)
{
    const char *end = text->length > 0 ? memchr(text->start, '\n', text->length) : NULL;
    return take(text, end != NULL ? (size_t)(end - text->start) + 1 : text->length);
}

static struct map_text take_word(struct map_text *line)
{
    size_t length = 0;
    *line = trimmed(*line);
    while (length < line->length && !isspace((unsigned char)line->start[length])) {
        length++;
    }
    return take(line, length);
}

static bool take_hex(struct map_text *line, uint64_t *value)
{
    struct map_text word = take_word(line);
    take(&word, starts_with(word, "0x") ? 2 : 0);
    *value = 0;
    for (size_t i = 0; i < word.length; i++) {
        int digit = tolower((unsigned char)word.start[i]);
        if (!isxdigit(digit)) {
            return false;
        }
        *value = *value << 4 | (uint64_t)(isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return word.length > 0 && word.length <= 16;
}

/* Parts "outside(inside)" at its last opening bracket. */
static bool take_brackets(struct map_text *text, struct map_text *inside)
{
    size_t open = text->length;
    while (open > 0 && text->start[open - 1] != '(') {
        open--;
    }
    if (open == 0 || text->start[text->length - 1] != ')') {
        return false;
    }
    *inside = (struct map_text){text->start + open, text->length - open - 1};
    text->length = open - 1;
    return true;
}

static bool read_file_name(struct map_text name, struct map_entry *entry)
{
    entry->archive = (struct map_text){name.start, 0};
    entry->object = name;
    if (take_brackets(&name, &entry->object)) {
        entry->archive = name;
    }
    return entry->object.length > 0 && !starts_with(name, "<internal>") &&
           !starts_with(name, "linker stubs");
}

/* " .text.name  0xADDRESS  0xSIZE  file", where a long name has a line to itself. */
static bool read_gnu_entry(struct link_map *map, struct map_text line, struct map_entry *entry)
{
    if (!starts_with(line, " .text")) {
        return false;
    }
    entry->section = take_word(&line);
    if (trimmed(line).length == 0) {
        line = take_line(&map->rest);
    }
    return take_hex(&line, &entry->address) && take_hex(&line, &entry->size) &&
           read_file_name(trimmed(line), entry);
}

/* "ADDRESS  LOAD_ADDRESS  SIZE  ALIGNMENT  file:(.text.name)" */
static bool read_lld_entry(struct map_text line, struct map_entry *entry)
{
    uint64_t unused;
    if (!take_hex(&line, &entry->address) || !take_hex(&line, &unused) ||
        !take_hex(&line, &entry->size) || !take_hex(&line, &unused)) {
        return false;
    }
    line = trimmed(line);
    if (!take_brackets(&line, &entry->section) || !starts_with(entry->section, ".text") ||
        line.length == 0 || line.start[line.length - 1] != ':') {
        return false;
    }
    line.length--;
    return read_file_name(line, entry);
}

bool link_map_next(struct link_map *map, struct map_entry *entry)
{
    while (map->rest.length > 0) {
        struct map_text line = take_line(&map->rest);
        if (!map->in_layout) {
            /* GNU ld translates its headings, but not the LOAD lines that open the layout. */
            map->by_lld = starts_with(trimmed(line), "VMA ");
            map->in_layout = map->by_lld || starts_with(line, "LOAD ");
        } else if (map->by_lld ? read_lld_entry(line, entry) : read_gnu_entry(map, line, entry)) {
            return true;
        }
    }
    return false;
}
