/* Both stages together, with all that they know of the target's look, and the judging of what they
 * find. */
#ifndef HT_TRACKERS_SENSES_H
#define HT_TRACKERS_SENSES_H

#include "trackers/cutout.h"
#include "trackers/finder.h"

typedef struct {
    ht_finder finder;
    ht_cutout cutout;
    const ht_clip_info *clip;
    double size_px;
    double slowness; /* near 0 in high-speed footage, 1 at 30 frames a second or fewer */
    double learned_seconds;
    double seconds_lost; /* 0 while the target is followed */
    /* Footage differs too much for fixed thresholds: findings are held against what is usual. */
    ht_disagreement usual_disagreement;
    double usual_response, usual_jolt_px;
    double suppleness; /* the tip's recent disagreement, in doubtful frames too */
} ht_senses;

typedef enum {
    HT_ABSENT,
    HT_PLAUSIBLE, /* enough where the target is expected, but no proof of it elsewhere */
    HT_CONVINCING,
} ht_verdict;

typedef struct {
    ht_fit fit;
    double response; /* NaN when the correlation filter was not asked */
    bool is_fine;    /* the pose is the cut-out's, not the filter's */
    bool is_strange; /* the outline may fit, but the skin inside it does not */
    double stride;   /* from the frame before, in target sizes; 0 if not known */
    ht_verdict verdict;
} ht_finding;

/* `senses` must be zeroed. `outline_radius` is as for ht_layers_guess. */
void ht_senses_init(ht_senses *senses, const ht_tracker_start *start, float outline_radius);
void ht_senses_clear(ht_senses *senses);

/* Whether frames are so far apart that the target may look different in each. */
static inline bool ht_senses_are_slow(const ht_senses *senses) {
    return senses->slowness > 0.9;
}

/* Whether the target has moved far enough to have shown its outline. */
bool ht_senses_are_mature(const ht_senses *senses);

/* The fine stage alone, from a guess that is good to about a pixel. */
ht_finding ht_senses_refine(ht_senses *senses, const ht_frame *frame, ht_fit guess,
                            double elapsed_seconds);

/* Looks closely at a place that the filter points to. */
ht_finding ht_senses_examine(ht_senses *senses, const ht_frame *frame, ht_match match, double gain);

/* Fills in the filter's response, unless the finding has it already. */
void ht_senses_ask_filter(ht_senses *senses, const ht_frame *frame, ht_finding *finding);

/* Takes a finding on the track as the target's present look. `jolt_px` is by how much it strayed
 * from its predicted course. */
void ht_senses_learn(ht_senses *senses, const ht_frame *frame, ht_finding finding, double jolt_px);

ht_sighting ht_finding_sighting(ht_finding finding);

#endif
