// The hooks on the functions that open and close file descriptors. Those that get a stack are blocks in the table.
#pragma once

#include "blocks.h"

enum { DESCRIPTOR_SORTS = SORT_OTHER_DESCRIPTOR - SORT_FILE + 1 };

// Descriptors.java has the same order, and describes the fields.
typedef struct {
    int64_t open, limit, unseen;
    int64_t opened[DESCRIPTOR_SORTS], unsampled[DESCRIPTOR_SORTS];
} DescriptorCounts;

// Has loads_start put the hooks in place.
void descriptors_prepare(void);

// Asks the kernel which are open, and forgets those that were closed unseen. It needs no descriptor itself.
DescriptorCounts descriptors_count(void);

// How often an open has failed because the process had too many.
int64_t descriptors_refused(void);
