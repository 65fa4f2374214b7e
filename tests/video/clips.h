/* Making clips with the ffmpeg program, and reading them back. */
#ifndef HT_TESTS_VIDEO_CLIPS_H
#define HT_TESTS_VIDEO_CLIPS_H

#include "tests/support/check.h"
#include "video/video.h"

/* Runs ffmpeg in `folder`. */
void clip_ffmpeg(const char *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);

GByteArray *clip_load(const char *folder, const char *name);
void clip_save(const char *folder, const char *name, const uint8_t *bytes, size_t count);

/* As whole frames, as ffmpeg gives them. Fails the test unless the file opens. */
ht_frame_source *clip_open(const char *folder, const char *name, int threads);

/* Fails the test unless there is a next frame. */
ht_frame *clip_next(ht_frame_source *source);

/* The largest difference in brightness from 8-bit grey of the same size. */
double clip_difference(const ht_frame_source *source, const ht_frame *frame, const uint8_t *grey);

#endif
