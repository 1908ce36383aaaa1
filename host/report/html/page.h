/* The pages in this folder, as embed.cmake built them in. */
#ifndef REPORT_HTML_PAGE_H
#define REPORT_HTML_PAGE_H

#include "report/format.h"

extern const unsigned char report_html[];
extern const unsigned char diff_html[];

/* Writes a page up to the place of its content, and returns the rest of it. */
const char *page_start(struct buffer *out, const unsigned char *page, const char *title);

/* Appends text for an element's content. */
void html_put(struct buffer *out, const char *text);

report_writer html_write;

#endif
