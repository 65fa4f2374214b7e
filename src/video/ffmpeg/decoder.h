/* Decoded pictures by frame number. None is ever concealed, skipped or misnumbered. */
#ifndef HT_VIDEO_FFMPEG_DECODER_H
#define HT_VIDEO_FFMPEG_DECODER_H

#include "video/ffmpeg/catalog.h"

typedef struct ht_decoder ht_decoder;

/* Borrows `container` and `catalog`. Decodes frame 0, which may correct the catalog's count. */
ht_decoder *ht_decoder_new(ht_container *container, ht_catalog *catalog, int threads,
                           ht_error *error);
void ht_decoder_free(ht_decoder *decoder);

/* Frame 0, until the first read. */
const AVFrame *ht_decoder_first_picture(const ht_decoder *decoder);

/* The rate that the coded stream itself states, or 0. */
double ht_decoder_stated_rate(const ht_decoder *decoder);

/* The frames that it holds back to put them in order. */
int ht_decoder_delay(const ht_decoder *decoder);

/* `frame` is below the catalog's count. The caller frees the picture. */
AVFrame *ht_decoder_read(ht_decoder *decoder, int frame, ht_error *error);

#endif
