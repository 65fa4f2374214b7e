/* Turns a trial into 8-bit pictures. */
#ifndef HT_SIMULATE_RENDER_H
#define HT_SIMULATE_RENDER_H

#include "simulate/trial.h"

typedef struct ht_sim_renderer ht_sim_renderer;

/* The trial must outlive the renderer. */
ht_sim_renderer *ht_sim_renderer_new(const ht_sim_trial *trial);
void ht_sim_renderer_free(ht_sim_renderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_sim_renderer, ht_sim_renderer_free)

/* Fills the brightness plane and, for a study in colour, the two colour planes of YUV 4:2:0. */
void ht_sim_renderer_draw(ht_sim_renderer *renderer, int frame, uint8_t *const planes[3],
                          const int strides[3]);

#endif
