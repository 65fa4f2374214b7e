/* The link from one page of a TIFF or BigTIFF file to the next. */
#ifndef HT_CORE_TIFF_LINK_H
#define HT_CORE_TIFF_LINK_H

#include <stdbool.h>
#include <stdint.h>

/* Whether the page described at `directory` (0 for the first) links to no other. Unlike libtiff's
 * own test, it is false when the link itself is cut off. */
bool ht_tiff_page_is_last(int descriptor, uint64_t directory);

#endif
