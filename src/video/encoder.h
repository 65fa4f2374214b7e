/* Writes H.264 in MP4. The same frames and settings give the same bytes. */
#ifndef HT_VIDEO_ENCODER_H
#define HT_VIDEO_ENCODER_H

#include "core/error.h"

#include <stdint.h>

typedef struct {
    int width, height; /* both even */
    double frames_per_second;
    int quality;        /* x264's CRF: 0 is lossless, 18 looks it, 51 is the worst */
    const char *preset; /* x264's, from "ultrafast" to "veryslow" */
} ht_encoder_settings;

/* Eight bits, full range (0 to 255). For grey, only plane 0 is given. For colour, planes 1 and 2
 * are blue and red colour difference around 128, at half the width and height. */
typedef struct {
    const uint8_t *plane[3];
    int stride[3];
} ht_encoder_frame;

typedef struct ht_encoder ht_encoder;
struct ht_encoder {
    bool (*add)(ht_encoder *encoder, const ht_encoder_frame *frame, ht_error *error);
    bool (*finish)(ht_encoder *encoder, ht_error *error);
    void (*free)(ht_encoder *encoder);
};

/* Works on the caller's thread alone. Makes the file's folder if need be. */
ht_encoder *ht_encoder_new(const char *path, const ht_encoder_settings *settings, ht_error *error);

static inline bool ht_encoder_add(ht_encoder *encoder, const ht_encoder_frame *frame,
                                  ht_error *error) {
    return encoder->add(encoder, frame, error);
}

/* Only now does the file appear; an encoder freed before this leaves nothing behind. */
static inline bool ht_encoder_finish(ht_encoder *encoder, ht_error *error) {
    return encoder->finish(encoder, error);
}

static inline void ht_encoder_free(ht_encoder *encoder) {
    if (encoder)
        encoder->free(encoder);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_encoder, ht_encoder_free)

#endif
