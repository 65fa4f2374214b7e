/* Sends clips to the workers, and packs what comes back for each into one block of bytes. A packet
 * of a whole track names no file and no trial, so it can be stored. */
#ifndef HT_PIPELINE_TRACKING_DISPATCH_H
#define HT_PIPELINE_TRACKING_DISPATCH_H

#include "pipeline/tracking/trial.h"

/* Called on the calling thread, once for each task and its twins. */
typedef bool ht_packet_taker(void *context, const ht_clip_task *task, GBytes *packet,
                             ht_error *error);

/* Tracks those of `clips` that are in use. Only trouble with the machine makes it fail. */
bool ht_clips_dispatch(const GPtrArray *clips, const ht_settings *settings,
                       const ht_progress *progress, ht_packet_taker *take, void *context,
                       ht_error *error);

/* A packet with no track. */
GBytes *ht_packet_of_failure(const ht_error *cause);

/* These point into the packet. */
typedef struct {
    const ht_trial_reply *head;
    const ht_start_record *start; /* or NULL */
    ht_tracked track;
    const char *notes, *notes_end; /* texts, one after another */
} ht_unpacked;

ht_unpacked ht_packet_open(GBytes *packet, const ht_outcome *clip, const ht_settings *settings);

/* Gives the clip the packet's notes as remarks. */
void ht_packet_remark(const ht_unpacked *packet, ht_outcome *clip);

#endif
