/* A side file with the capture time of each frame of a video. docs/studies.md lists its forms. */
#ifndef HT_DATASETS_TIMESTAMPS_H
#define HT_DATASETS_TIMESTAMPS_H

#include "core/error.h"

/* Gives two doubles or more: seconds from the first row, strictly rising. `resolution_seconds` is
 * what they were rounded to: the unit of the last digit written. Zeros that end every time count
 * as padding, as far as that leaves two units to a frame. */
GArray *ht_timestamps_read(const char *path, double *resolution_seconds, ht_error *error);

#endif
