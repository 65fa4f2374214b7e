/* Packets are queued as jobs, and their pictures are taken in the same order. The threads are not a
 * GThreadPool's: in a forked child, that would count on idle ones which only the parent has. */
#include "video/ffmpeg/bank.h"

#include <libavutil/intreadwrite.h>

typedef struct {
    AVPacket *packet;
    AVFrame *picture;
    int status;
    bool is_done;
} job;

struct ht_bank {
    GPtrArray *codecs, *threads;
    GAsyncQueue *new_jobs, *done_jobs; /* in the first, the bank itself ends a thread */
    GQueue jobs;                       /* the oldest first */
    int tables;                        /* of the first packet */
    int codecs_taken;
    bool is_draining;
};

/* The same for two JPEGs that have as many segments of each kind of table. */
static int count_tables(const AVPacket *packet) {
    const uint8_t huffman = 0xc4, start_of_scan = 0xda, quantisation = 0xdb;
    const uint8_t *bytes = packet->data;
    int64_t at = 2;
    int count = 0;
    for (int segment = 0; segment < UINT8_MAX && at + 4 <= packet->size; segment++) {
        if (bytes[at] != 0xff || bytes[at + 1] == start_of_scan)
            break;
        count += (bytes[at + 1] == quantisation) << 8 | (bytes[at + 1] == huffman);
        at += bytes[at + 1] == 0xff ? 1 : 2 + AV_RB16(bytes + at + 2);
    }
    return count;
}

static int decode(AVCodecContext *codec, const AVPacket *packet, AVFrame *picture) {
    int status = avcodec_send_packet(codec, packet);
    status = status < 0 ? status : avcodec_receive_frame(codec, picture);
    return status == AVERROR(EAGAIN) ? AVERROR_INVALIDDATA : status;
}

static void *work(void *context) {
    ht_bank *bank = context;
    AVCodecContext *codec = bank->codecs->pdata[g_atomic_int_add(&bank->codecs_taken, 1)];
    for (job *own; (own = g_async_queue_pop(bank->new_jobs)) != context;) {
        own->status = decode(codec, own->packet, own->picture);
        g_async_queue_push(bank->done_jobs, own);
    }
    return NULL;
}

ht_bank *ht_bank_new(GPtrArray *codecs, const AVPacket *first_packet) {
    ht_bank *bank = g_new(ht_bank, 1);
    *bank = (ht_bank){codecs, g_ptr_array_new(), g_async_queue_new(), g_async_queue_new(),
                      .tables = count_tables(first_packet)};
    for (guint i = 0; i < codecs->len; i++)
        g_ptr_array_add(bank->threads, g_thread_new("decode", work, bank));
    return bank;
}

int ht_bank_send(ht_bank *bank, const AVPacket *packet) {
    bank->is_draining = !packet;
    if (!packet)
        return 0;
    if (count_tables(packet) != bank->tables)
        return AVERROR_INVALIDDATA;
    job *added = g_new(job, 1);
    *added = (job){av_packet_clone(packet), .picture = av_frame_alloc()};
    g_queue_push_tail(&bank->jobs, added);
    g_async_queue_push(bank->new_jobs, added);
    return 0;
}

int ht_bank_receive(ht_bank *bank, AVFrame *picture) {
    av_frame_unref(picture);
    /* With one job to spare, a thread that finishes need not wait for the caller. */
    if (!bank->is_draining && bank->jobs.length <= bank->codecs->len)
        return AVERROR(EAGAIN);
    g_autofree job *oldest = g_queue_pop_head(&bank->jobs);
    if (!oldest)
        return AVERROR_EOF;
    while (!oldest->is_done)
        ((job *)g_async_queue_pop(bank->done_jobs))->is_done = true;
    av_frame_move_ref(picture, oldest->picture);
    av_frame_free(&oldest->picture);
    av_packet_free(&oldest->packet);
    return oldest->status;
}

void ht_bank_flush(ht_bank *bank) {
    g_autoptr(AVFrame) unwanted = av_frame_alloc();
    bank->is_draining = true;
    while (bank->jobs.length > 0)
        ht_bank_receive(bank, unwanted);
    bank->is_draining = false;
}

void ht_bank_free(ht_bank *bank) {
    if (!bank)
        return;
    ht_bank_flush(bank);
    for (guint i = 0; i < bank->threads->len; i++)
        g_async_queue_push(bank->new_jobs, bank);
    for (guint i = 0; i < bank->threads->len; i++)
        g_thread_join(bank->threads->pdata[i]);
    g_ptr_array_unref(bank->threads);
    g_async_queue_unref(bank->new_jobs);
    g_async_queue_unref(bank->done_jobs);
    g_ptr_array_unref(bank->codecs);
    g_free(bank);
}
