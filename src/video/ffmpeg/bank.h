/* Threads for Motion JPEG, which FFmpeg decodes on only one. */
#ifndef HT_VIDEO_FFMPEG_BANK_H
#define HT_VIDEO_FFMPEG_BANK_H

#include "video/ffmpeg/ffmpeg.h"

#include <stdbool.h>

typedef struct ht_bank ht_bank;

/* Takes over `codecs`, which are open and alike. Each gets a thread. */
ht_bank *ht_bank_new(GPtrArray *codecs, const AVPacket *first_packet);
void ht_bank_free(ht_bank *bank);

/* As avcodec_send_packet, avcodec_receive_frame and avcodec_flush_buffers. A packet that does not
 * give one picture is an error. So is one with fewer tables than the first, or more: frames may
 * then lean on those before, which only one thread can follow. */
int ht_bank_send(ht_bank *bank, const AVPacket *packet);
int ht_bank_receive(ht_bank *bank, AVFrame *picture);
void ht_bank_flush(ht_bank *bank);

#endif
