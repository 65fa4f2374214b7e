/* The target as a layer in front of a background, sample by sample, in the target's own frame:
 *
 *     picture = gain * figure + see_through * background
 *
 * Only the first frame's look is given. Which samples are target, and how much shows through its
 * soft outline, is learned as it moves. */
#ifndef HT_TRACKERS_LAYERS_H
#define HT_TRACKERS_LAYERS_H

#include "trackers/patch.h"

#include <stdbool.h>

typedef struct {
    int planes;
    float centre_colour[3];
    ht_picture look;   /* as first seen, with the background that it then had */
    ht_patch evidence; /* from -1, background, to 1, target */
    /* Running sums for regressing a sample's change on the change of what is behind it. */
    ht_patch behind_squares, behind_products;
    ht_patch window, core_window; /* fall off from the point, slowly and quickly */
    /* Derived from the above: */
    ht_picture figure, behind_look;
    ht_patch see_through;
    ht_patch outside, outside_gain; /* certain background, and the normaliser for spreading it */
    ht_patch support, core;         /* the target and its outline, under each window */
    ht_patch inside;                /* the target well clear of its outline */
} ht_layers;

/* One frame cut at one pose. */
typedef struct {
    ht_picture seen;
    ht_picture scene;  /* the same place in the first frame */
    ht_patch change;   /* squared difference of those two */
    ht_picture behind; /* best guess of the background, also where the target covers it */
} ht_shot;

typedef struct {
    float gain;
    float noise;          /* squared grey levels by which the target usually misfits */
    float evidence_share; /* of this shot in the evidence */
    float look_share;     /* of this shot in the look */
} ht_lesson;

typedef struct {
    /* Recomputes the derived fields. */
    void (*derive)(ht_layers *layers);
    /* Brings `scene` to the lighting of `seen`, starting from `gain`, and fills `change`. */
    void (*compare_scene)(const ht_layers *layers, float gain, ht_shot *shot);
    /* Fills `behind` from the surroundings, and from `scene` too if that is allowed and matches. */
    void (*look_behind)(const ht_layers *layers, bool use_scene, ht_shot *shot);
    /* `support`, faded where the shot has not changed since the first frame. */
    void (*favour_change)(const ht_layers *layers, const ht_shot *shot, ht_patch *support);
    /* Needs a complete shot; derive afterwards. */
    void (*learn)(ht_layers *layers, const ht_shot *shot, ht_lesson lesson);
} ht_layer_kernel_table;

HT_DECLARE_KERNELS(ht_layer_kernel_table, ht_layer_kernels);

/* Fills the rest of zeroed layers that have `planes` and `look`, before anything has moved. All
 * within `sure_radius` samples of the centre is taken to be target. Beyond `outline_radius`, what
 * looks like the centre is less and less so. */
void ht_layers_guess(ht_layers *layers, float sure_radius, float outline_radius);

#endif
