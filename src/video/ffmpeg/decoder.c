/* Each packet goes in labelled with its number, and the picture that comes out bears that label,
 * from which the catalog gives its frame number. Where a stream reorders its frames and the file
 * does not say how (AVI, raw streams), pictures are counted instead, and a key frame serves for
 * seeking only once it has been passed.
 *
 * Decoder threads report damage late and unreliably. So they are used only while all goes well: at
 * the first doubt the work is redone on one thread, which alone gives verdicts. */
#include "video/ffmpeg/decoder.h"

#include "video/ffmpeg/bank.h"
#include "video/ffmpeg/blanks.h"
#include "video/ffmpeg/codec.h"

enum {
    NO_DAMAGE = INT_MAX,
};

typedef enum {
    NUMBERING_UNDECIDED,
    NUMBERING_BY_CATALOG,
    NUMBERING_BY_COUNT,
} numbering;

struct ht_decoder {
    ht_container *container;
    ht_catalog *catalog;
    AVCodecParameters *parameters;
    AVCodecContext *codec;
    ht_bank *bank; /* if not NULL, it decodes in the place of `codec` */
    int threads;
    AVPacket *packet;
    AVFrame *first_picture;
    numbering numbering;
    int first_unchecked_packet; /* those before it have been decoded from the start, unharmed */
    atomic_bool damage_reported;
    /* The present run of decoding, from one key frame on: */
    bool running, holds_packet, draining;
    guint start_key;
    int next_packet, end_packet, damaged_packet;
    int last_frame; /* HT_NOT_SHOWN until the run has given one */
};

static AVCodecContext *new_codec(ht_decoder *decoder) {
    return ht_codec_open(decoder->parameters, decoder->catalog, decoder->threads,
                         &decoder->damage_reported);
}

static bool open_codec(ht_decoder *decoder) {
    avcodec_free_context(&decoder->codec);
    decoder->codec = new_codec(decoder);
    return decoder->codec;
}

/* Straight after the first picture, whose packet is still at hand. */
static void open_bank(ht_decoder *decoder) {
    g_autoptr(GPtrArray) codecs =
        g_ptr_array_new_with_free_func((GDestroyNotify)ht_ffmpeg_free_codec);
    for (AVCodecContext *codec;
         (int)codecs->len < decoder->threads && (codec = new_codec(decoder));)
        g_ptr_array_add(codecs, codec);
    if (codecs->len > 1)
        decoder->bank = ht_bank_new(g_steal_pointer(&codecs), decoder->packet);
}

/* The last key below `limit` from which `frame` can be reached. */
static guint find_key(const ht_decoder *decoder, int frame, guint limit) {
    guint index = limit - 1;
    while (index > 0 && (ht_catalog_key(decoder->catalog, index)->frame < 0 ||
                         ht_catalog_key(decoder->catalog, index)->frame > frame))
        index--;
    return index;
}

static void start_run(ht_decoder *decoder, guint key, int end_packet) {
    const ht_packet_mark *mark = &ht_catalog_key(decoder->catalog, key)->mark;
    avcodec_flush_buffers(decoder->codec);
    if (decoder->bank)
        ht_bank_flush(decoder->bank);
    decoder->running = ht_container_read_at(decoder->container, mark, decoder->packet);
    decoder->holds_packet = true;
    decoder->draining = false;
    decoder->damage_reported = false;
    decoder->start_key = key;
    decoder->next_packet = mark->number;
    decoder->end_packet = end_packet;
    decoder->damaged_packet = NO_DAMAGE;
    decoder->last_frame = HT_NOT_SHOWN;
}

/* Frames shown before the run's key frame lack their references, and nothing depends on them. */
static bool may_fail(const ht_decoder *decoder, int packet) {
    if (decoder->numbering == NUMBERING_BY_COUNT)
        return decoder->start_key > 0 && packet < decoder->first_unchecked_packet;
    int frame = decoder->catalog->frame_of_packet[packet];
    return frame != HT_NOT_SHOWN &&
           frame < ht_catalog_key(decoder->catalog, decoder->start_key)->frame;
}

static void note_damage(ht_decoder *decoder) {
    int packet = MAX(decoder->next_packet - 1, 0);
    decoder->damage_reported = false;
    if (decoder->threads > 1 || decoder->draining || !may_fail(decoder, packet))
        decoder->damaged_packet = packet;
}

static int watch_memory(const ht_decoder *decoder, int status) {
    if (status == AVERROR(ENOMEM))
        decoder->container->file->note_mishap(HT_MISHAP_LACK);
    return status;
}

static int send_packet(const ht_decoder *decoder, const AVPacket *packet) {
    return watch_memory(decoder, decoder->bank ? ht_bank_send(decoder->bank, packet)
                                               : avcodec_send_packet(decoder->codec, packet));
}

static int receive_picture(const ht_decoder *decoder, AVFrame *picture) {
    return watch_memory(decoder, decoder->bank ? ht_bank_receive(decoder->bank, picture)
                                               : avcodec_receive_frame(decoder->codec, picture));
}

/* Sends the next packet; after the last one, asks for the pictures still held back. */
static void feed(ht_decoder *decoder, int wanted) {
    int number = decoder->next_packet;
    if (number >= decoder->end_packet ||
        (!decoder->holds_packet && ht_container_read(decoder->container, decoder->packet) < 0)) {
        decoder->draining = true;
        if (send_packet(decoder, NULL) < 0)
            note_damage(decoder);
        return;
    }
    int frame = decoder->catalog->frame_of_packet[number];
    bool passing = decoder->numbering == NUMBERING_BY_CATALOG && frame >= 0 && frame < wanted;
    if (decoder->codec->codec_id == AV_CODEC_ID_H264)
        decoder->codec->skip_frame = passing ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    decoder->holds_packet = false;
    decoder->next_packet++;
    decoder->packet->pts = decoder->packet->dts = number;
    if (ht_packet_is_blanked(decoder->parameters, decoder->packet) ||
        send_packet(decoder, decoder->packet) < 0)
        note_damage(decoder);
}

/* Frames that would be shown before the first key frame may be missing from a sound recording. */
static void decide_numbering(ht_decoder *decoder, int first_packet) {
    ht_catalog *catalog = decoder->catalog;
    bool order_unknown = decoder->codec->has_b_frames > 0 && catalog->reorder_depth == 0;
    decoder->numbering = order_unknown ? NUMBERING_BY_COUNT : NUMBERING_BY_CATALOG;
    int first_frame = catalog->frame_of_packet[first_packet];
    if (first_frame > 0 && first_frame <= ht_catalog_key(catalog, 0)->frame)
        ht_catalog_drop_first(catalog, first_frame);
    for (guint key = 1; order_unknown && key < catalog->keys->len; key++)
        ht_catalog_key(catalog, key)->frame = HT_NOT_SHOWN;
    /* Lost packets may belong between the last frames that are left. */
    int unsure = MAX(catalog->reorder_depth, order_unknown ? decoder->codec->has_b_frames : 0);
    if (catalog->ending != HT_FILE_WHOLE)
        catalog->frame_count = MAX(catalog->frame_count - unsure, 1);
}

static int compare_key_to_packet(const void *key, const void *packet) {
    return ((const ht_key_frame *)key)->mark.number - *(const int *)packet;
}

static int count_picture(ht_decoder *decoder, const AVFrame *picture, int packet) {
    const ht_key_frame *start = ht_catalog_key(decoder->catalog, decoder->start_key);
    int frame = decoder->last_frame + 1;
    if (decoder->last_frame == HT_NOT_SHOWN && decoder->start_key == 0)
        frame = 0;
    else if (decoder->last_frame == HT_NOT_SHOWN)
        return packet == start->mark.number ? start->frame : HT_NOT_SHOWN;
    guint key;
    if (picture->pict_type == AV_PICTURE_TYPE_I &&
        g_array_binary_search(decoder->catalog->keys, &packet, compare_key_to_packet, &key))
        ht_catalog_key(decoder->catalog, key)->frame = frame;
    decoder->first_unchecked_packet = MAX(decoder->first_unchecked_packet, packet + 1);
    return frame;
}

/* The picture's frame number: negative for one to pass over, INT_MAX for one that is unsound. */
static int identify(ht_decoder *decoder, const AVFrame *picture) {
    if (picture->pts < 0 || picture->pts >= decoder->catalog->packet_count)
        return INT_MAX;
    int packet = (int)picture->pts;
    bool flawed = picture->decode_error_flags || picture->flags & AV_FRAME_FLAG_CORRUPT;
    if (flawed && !may_fail(decoder, packet))
        return INT_MAX;
    if (decoder->numbering == NUMBERING_UNDECIDED && !flawed)
        decide_numbering(decoder, packet);
    if (decoder->numbering == NUMBERING_BY_COUNT)
        return count_picture(decoder, picture, packet);
    if (may_fail(decoder, packet) && (flawed || decoder->start_key > 0))
        return HT_NOT_SHOWN;
    return decoder->catalog->frame_of_packet[packet];
}

/* After a seek, the first picture must be the key frame, and stand on its own. */
static bool may_open_run(const ht_decoder *decoder, const AVFrame *picture, int frame) {
    return decoder->last_frame != HT_NOT_SHOWN || decoder->start_key == 0 ||
           (frame == ht_catalog_key(decoder->catalog, decoder->start_key)->frame &&
            picture->pict_type != AV_PICTURE_TYPE_P && picture->pict_type != AV_PICTURE_TYPE_B);
}

static bool run_until(ht_decoder *decoder, int wanted, AVFrame *picture) {
    while (decoder->running) {
        int status = receive_picture(decoder, picture);
        bool failed = status < 0 && status != AVERROR(EAGAIN) && status != AVERROR_EOF;
        if (failed || decoder->damage_reported)
            note_damage(decoder);
        if ((status < 0 && decoder->draining) || decoder->damaged_packet != NO_DAMAGE)
            break;
        if (status < 0) {
            feed(decoder, wanted);
            continue;
        }
        int frame = identify(decoder, picture);
        if (frame > wanted || (frame >= 0 && !may_open_run(decoder, picture, frame)))
            break;
        if (frame >= 0)
            decoder->last_frame = frame;
        if (frame == wanted)
            return true;
    }
    decoder->running = false;
    return false;
}

/* After a run has failed, starts another if one might yet give the frame. */
static bool start_again(ht_decoder *decoder, int frame) {
    bool by_count = decoder->numbering == NUMBERING_BY_COUNT;
    guint key = find_key(decoder, frame, decoder->catalog->keys->len);
    int end_packet = decoder->end_packet;
    if (decoder->threads > 1) {
        decoder->threads = 1;
        /* Beside a bank, the codec has no threads, and keeps the first picture's tables. */
        if (decoder->bank)
            g_clear_pointer(&decoder->bank, ht_bank_free);
        else if (!open_codec(decoder))
            return false;
        key = by_count ? decoder->start_key : key;
    } else if (decoder->start_key > 0 && decoder->last_frame == HT_NOT_SHOWN) {
        /* The key only began a gradual refresh, which may never give the exact picture. */
        key = 0;
        end_packet = MIN(end_packet, decoder->damaged_packet);
    } else if (decoder->damaged_packet < end_packet && !by_count) {
        /* Stopping short of the damage frees the sound pictures that were held back. */
        end_packet = decoder->damaged_packet;
        key = decoder->start_key;
    } else {
        return false;
    }
    start_run(decoder, key, end_packet);
    return true;
}

static bool decode(ht_decoder *decoder, int frame, AVFrame *picture) {
    if (!decoder->running || frame - 1 != decoder->last_frame) {
        guint key = find_key(decoder, frame, decoder->catalog->keys->len);
        if (!decoder->running || frame <= decoder->last_frame ||
            ht_catalog_key(decoder->catalog, key)->mark.number > decoder->next_packet)
            start_run(decoder, key, decoder->catalog->packet_count);
    }
    while (!run_until(decoder, frame, picture))
        if (!start_again(decoder, frame))
            return false;
    return true;
}

AVFrame *ht_decoder_read(ht_decoder *decoder, int frame, ht_error *error) {
    g_autoptr(AVFrame) picture = g_steal_pointer(&decoder->first_picture);
    if (picture && frame == 0)
        return g_steal_pointer(&picture);
    if (!picture)
        picture = av_frame_alloc();
    if (decoder->codec && decode(decoder, frame, picture))
        return g_steal_pointer(&picture);
    ht_video_fail_damaged(decoder->container->name, frame, error);
    return NULL;
}

ht_decoder *ht_decoder_new(ht_container *container, ht_catalog *catalog, int threads,
                           ht_error *error) {
    ht_decoder *decoder = g_new(ht_decoder, 1);
    *decoder = (ht_decoder){container, catalog, avcodec_parameters_alloc(),
                            .packet = av_packet_alloc(), .last_frame = HT_NOT_SHOWN};
    decoder->threads = ht_codec_affordable_threads(container->stream, MAX(threads, 1));
    if (avcodec_parameters_copy(decoder->parameters, container->stream->codecpar) >= 0 &&
        open_codec(decoder)) {
        decoder->first_picture = ht_decoder_read(decoder, 0, error);
    } else {
        ht_error_set(error, HT_ERROR_INPUT,
                     "%s: its video (codec: %s) cannot be decoded; export it as H.264 or FFV1",
                     container->name, avcodec_get_name(container->stream->codecpar->codec_id));
    }
    if (!decoder->first_picture)
        g_clear_pointer(&decoder, ht_decoder_free);
    else if (decoder->threads > 1 && decoder->parameters->codec_id == AV_CODEC_ID_MJPEG &&
             catalog->frame_count > 1)
        open_bank(decoder);
    return decoder;
}

void ht_decoder_free(ht_decoder *decoder) {
    if (!decoder)
        return;
    av_frame_free(&decoder->first_picture);
    av_packet_free(&decoder->packet);
    ht_bank_free(decoder->bank);
    avcodec_free_context(&decoder->codec);
    avcodec_parameters_free(&decoder->parameters);
    g_free(decoder);
}

const AVFrame *ht_decoder_first_picture(const ht_decoder *decoder) {
    return decoder->first_picture;
}

double ht_decoder_stated_rate(const ht_decoder *decoder) {
    AVRational rate = decoder->codec->framerate;
    return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 0;
}

int ht_decoder_delay(const ht_decoder *decoder) {
    return decoder->codec->has_b_frames;
}
