/* Finding hands and their joints in frames, with MediaPipe's palm and landmark networks. */
#ifndef HT_TRACKERS_HANDS_H
#define HT_TRACKERS_HANDS_H

#include "core/frames.h"
#include "core/options.h"
#include "trackers/joints.h"

enum {
    HT_MOST_HANDS = 2,
    HT_MOST_HAND_THREADS = 4, /* the networks' layers are too small to share among more */
};

typedef struct {
    const char *models; /* a folder; NULL for the one that comes with the program */
    const char *hand;   /* which one to report */
    int threads;        /* for the networks; no option, and no result depends on it */
} ht_hand_settings;

ht_hand_settings ht_hand_defaults(void);
extern const ht_option ht_hand_options[];

typedef struct {
    bool is_seen;    /* if not, the rest means nothing */
    double presence; /* the network's probability that this is a hand */
    double size_px;  /* about the length from the wrist to the middle fingertip, in any posture */
    ht_place joints[HT_JOINTS];
    double metres[HT_JOINTS][3]; /* about the hand's centre */
} ht_hand;

/* Keeps the hands of one clip apart: a slot is the same hand throughout. */
typedef struct ht_hand_watch ht_hand_watch;

/* Fails, saying how to get them, if the models are missing. `clip` must outlive the watch. */
ht_hand_watch *ht_hand_watch_new(const ht_hand_settings *settings, const ht_clip_info *clip,
                                 ht_error *error);
void ht_hand_watch_free(ht_hand_watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_hand_watch, ht_hand_watch_free)

/* Frames come in the order of time, and may skip any number. `moved`, if not NULL, says how far
 * each slot's hand is known to have gone since it was last seen. */
void ht_hand_watch_look(ht_hand_watch *watch, const ht_frame *frame,
                        const ht_place moved[HT_MOST_HANDS], ht_hand hands[HT_MOST_HANDS]);

/* The slot that `which`, a value of --hand, asks for, by all that was seen so far. Fails if there
 * is none, with a message such as "no hand was found", to which the caller adds file and remedy. */
bool ht_hand_watch_find(const ht_hand_watch *watch, const char *which, int *slot, ht_error *error);

/* Whether what the slot showed at that time has since proved to be a hand. Ask after the last look,
 * and drop the sightings that have not. */
bool ht_hand_watch_vouches(const ht_hand_watch *watch, int slot, double time_seconds);

#endif
