/* Starting by appearance: points that were given in one clip are found again in others. */
#ifndef HT_TRACKERS_LIKENESS_H
#define HT_TRACKERS_LIKENESS_H

#include "trackers/track.h"

typedef struct ht_likeness ht_likeness;

/* Learns the look of the request's points by following them for a short way. The request must be
 * one that ht_track accepts. Keeps nothing of `example`, which must be at its first frame. */
ht_likeness *ht_likeness_learn(ht_frame_source *example, const ht_track_request *request,
                               const ht_tracker_settings *settings, ht_error *error);
void ht_likeness_free(ht_likeness *likeness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_likeness, ht_likeness_free)

/* Moves the request's points, which are the example's, to where they are in its start frame. Fails
 * if one is unsure or ambiguous; the caller adds the file and the remedy. Earlier calls make no
 * difference. Leaves `source` at any frame. */
bool ht_likeness_find(ht_likeness *likeness, ht_frame_source *source, ht_track_request *request,
                      ht_error *error);

/* Fails if a point that moved in the example stands still in `rows`, as a look-alike would. */
bool ht_likeness_check_track(const ht_likeness *likeness, const GArray *rows, ht_error *error);

#endif
