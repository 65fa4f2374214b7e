/* Uncompressed pictures, of which only the rows that are asked for are read from the file. */
#ifndef HT_VIDEO_IN_PLACE_H
#define HT_VIDEO_IN_PLACE_H

#include "video/stored_video.h"

/* Sets the `starts` and the count of footage whose `declared` pictures are evenly spaced. */
bool ht_places_space_evenly(ht_stored_video *footage, int64_t first, int64_t spacing,
                            int64_t declared, ht_error *error);

/* Gives footage that has `places` its `read`. Pictures past the file's end are dropped. */
void ht_in_place_start(ht_stored_video *footage);
void ht_in_place_stop(ht_stored_video *footage);

#endif
