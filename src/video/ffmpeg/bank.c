/* Packets are queued as jobs, and their pictures are taken in the same order. Each job borrows
 * whichever codec is idle. */
#include "video/ffmpeg/bank.h"

typedef struct {
    AVPacket *packet;
    AVFrame *picture;
    int status;
    bool is_done;
} job;

struct ht_bank {
    GPtrArray *codecs;
    GAsyncQueue *idle_codecs, *done_jobs;
    GThreadPool *threads;
    GQueue jobs; /* the oldest first */
    AVPacket *first_packet;
    int codecs_begun;
    bool is_draining;
};

static int decode(AVCodecContext *codec, const AVPacket *packet, AVFrame *picture) {
    int status = avcodec_send_packet(codec, packet);
    status = status < 0 ? status : avcodec_receive_frame(codec, picture);
    return status == AVERROR(EAGAIN) ? AVERROR_INVALIDDATA : status;
}

static void work(void *task, void *context) {
    job *own = task;
    ht_bank *bank = context;
    AVCodecContext *codec = g_async_queue_try_pop(bank->idle_codecs);
    if (!codec) {
        codec = bank->codecs->pdata[g_atomic_int_add(&bank->codecs_begun, 1)];
        decode(codec, bank->first_packet, own->picture);
    }
    own->status = decode(codec, own->packet, own->picture);
    g_async_queue_push(bank->idle_codecs, codec);
    g_async_queue_push(bank->done_jobs, own);
}

ht_bank *ht_bank_new(GPtrArray *codecs, const AVPacket *first_packet) {
    ht_bank *bank = g_new(ht_bank, 1);
    *bank = (ht_bank){codecs, g_async_queue_new(), g_async_queue_new(),
                      .threads = g_thread_pool_new(work, bank, (int)codecs->len, TRUE, NULL),
                      .first_packet = av_packet_clone(first_packet)};
    return bank;
}

int ht_bank_send(ht_bank *bank, const AVPacket *packet) {
    bank->is_draining = !packet;
    if (!packet)
        return 0;
    job *added = g_new(job, 1);
    *added = (job){av_packet_clone(packet), .picture = av_frame_alloc()};
    g_queue_push_tail(&bank->jobs, added);
    g_thread_pool_push(bank->threads, added, NULL);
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
    g_thread_pool_free(bank->threads, FALSE, TRUE);
    g_async_queue_unref(bank->idle_codecs);
    g_async_queue_unref(bank->done_jobs);
    g_ptr_array_unref(bank->codecs);
    av_packet_free(&bank->first_packet);
    g_free(bank);
}
