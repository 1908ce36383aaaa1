/* The words that reports use for the model's kinds. Scripts rely on them. */
#ifndef REPORT_NAMES_H
#define REPORT_NAMES_H

#include <stdint.h>

const char *name_of_row_kind(uint32_t kind);
const char *name_of_context_kind(uint32_t kind);
const char *name_of_diagnosis_kind(uint32_t kind);
const char *name_of_frame_kind(uint32_t kind);
const char *name_of_tree_origin(uint32_t origin);

#endif
