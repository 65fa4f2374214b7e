/* Starting by motion: the leading tip of what moves in front of a fixed camera. */
#ifndef HT_TRACKERS_MOVER_H
#define HT_TRACKERS_MOVER_H

#include "trackers/track.h"

/* Gives the tip's centre in the request's start frame. Leaves `source` at any frame. Fails if the
 * camera moves, nothing else does, or no tip can be made out. */
bool ht_mover_find(ht_frame_source *source, const ht_track_request *request, ht_start_point *point,
                   ht_error *error);

#endif
