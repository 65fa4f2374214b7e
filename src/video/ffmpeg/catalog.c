/* One pass over the packets, without decoding. Sorted by their stamps, they give each packet its
 * frame number; so a seek knows where it has landed, and a frame that the decoder drops is missed
 * at once. The pass also shows whether the file holds all that its header and index promise. */
#include "video/ffmpeg/catalog.h"

typedef struct {
    int64_t stamp;
    int packet;
} shown_packet;

typedef struct {
    GArray *shown;        /* of shown_packet */
    int listed;           /* packets in the file's own index */
    int first_unlisted;   /* the first packet that differs from that index, or -1 */
    int64_t latest_stamp; /* AV_NOPTS_VALUE when there is none */
    bool all_stamped, has_key, awaits_second_field;
} scan;

static int compare_showing_order(const void *first, const void *second) {
    const shown_packet *a = first, *b = second;
    return a->stamp != b->stamp ? (a->stamp > b->stamp) - (a->stamp < b->stamp)
                                : a->packet - b->packet;
}

static bool starts_a_frame(scan *pass, const AVStream *stream, const AVPacket *packet) {
    const AVCodecParserContext *parser = av_stream_get_parser(stream);
    bool is_field = parser && stream->codecpar->codec_id == AV_CODEC_ID_H264 &&
                    (parser->picture_structure == AV_PICTURE_STRUCTURE_TOP_FIELD ||
                     parser->picture_structure == AV_PICTURE_STRUCTURE_BOTTOM_FIELD);
    bool is_second_field = is_field && pass->awaits_second_field;
    pass->awaits_second_field = is_field && !is_second_field;
    bool is_hidden_reference =
        stream->codecpar->codec_id == AV_CODEC_ID_VP8 && !(packet->data[0] & 0x10);
    return !is_second_field && !is_hidden_reference && !(packet->flags & AV_PKT_FLAG_DISCARD);
}

static bool is_key(const AVStream *stream, const AVPacket *packet) {
    const AVCodecDescriptor *codec = avcodec_descriptor_get(stream->codecpar->codec_id);
    return packet->flags & AV_PKT_FLAG_KEY || (codec && codec->props & AV_CODEC_PROP_INTRA_ONLY);
}

static void note_packet(ht_catalog *catalog, scan *pass, AVStream *stream, const AVPacket *packet) {
    int number = catalog->packet_count++;
    int64_t stamp = ht_packet_stamp(packet);
    /* Decoding starts at the first key, or at the first packet when none is marked. */
    if (number == 0 || is_key(stream, packet)) {
        if (!pass->has_key)
            g_array_set_size(catalog->keys, 0);
        pass->has_key = is_key(stream, packet);
        ht_key_frame key = {{packet->pos, stamp, packet->size, number}, HT_NOT_SHOWN};
        g_array_append_val(catalog->keys, key);
    }
    if (pass->first_unlisted < 0 && number < pass->listed) {
        int listed_size = avformat_index_get_entry(stream, number)->size;
        if (listed_size > 0 && listed_size != packet->size)
            pass->first_unlisted = number;
    }
    pass->latest_stamp = MAX(pass->latest_stamp, stamp);
    if (!starts_a_frame(pass, stream, packet))
        return;
    pass->all_stamped &= stamp != AV_NOPTS_VALUE;
    catalog->has_showing_times &= packet->pts != AV_NOPTS_VALUE;
    shown_packet entry = {stamp, number};
    g_array_append_val(pass->shown, entry);
}

/* True if the demuxer got to the end without complaint. */
static bool read_packets(ht_catalog *catalog, scan *pass, ht_container *container,
                         bool first_only) {
    g_autoptr(AVPacket) packet = av_packet_alloc();
    while (catalog->packet_count <= (first_only ? 0 : HT_VIDEO_MAX_FRAMES)) {
        int status = ht_container_read(container, packet);
        if (status < 0 || container->damaged || packet->flags & AV_PKT_FLAG_CORRUPT) {
            bool clean = status == AVERROR_EOF && !container->damaged;
            bool more_follows = status == 0 && ht_container_read(container, packet) == 0;
            catalog->ending = clean          ? HT_FILE_WHOLE
                              : more_follows ? HT_FILE_DAMAGED
                                             : HT_FILE_CUT_OFF;
            return clean;
        }
        note_packet(catalog, pass, container->stream, packet);
    }
    return false;
}

/* Whether the stamps fill the Matroska header's duration, so that a cut took the index at most. */
static bool fills_duration(const ht_catalog *catalog, const scan *pass,
                           const ht_container *container) {
    double rate = av_q2d(container->stream->avg_frame_rate);
    double seconds = (double)container->demuxer->duration / AV_TIME_BASE;
    return ht_container_is(container, "matroska") && pass->all_stamped && seconds > 0 &&
           catalog->packet_count > seconds * rate - 0.75 && rate > 0;
}

/* A declared count alone proves nothing: edit lists hide frames, and AVI counts empty ones. */
static void judge_ending(ht_catalog *catalog, const scan *pass, const ht_container *container) {
    const int64_t unfinished_avi_count = 1 << 30;
    int64_t declared = container->stream->nb_frames;
    if (catalog->packet_count < pass->listed) {
        if (pass->first_unlisted >= 0) {
            catalog->packet_count = pass->first_unlisted;
            catalog->ending = HT_FILE_DAMAGED;
        } else if (catalog->ending == HT_FILE_WHOLE) {
            catalog->ending = HT_FILE_CUT_OFF;
        }
    } else if (catalog->ending == HT_FILE_WHOLE) {
        if (ht_container_is(container, "avi") && catalog->packet_count > pass->listed &&
            declared < unfinished_avi_count && pass->latest_stamp < declared - 1)
            catalog->ending = HT_FILE_CUT_OFF;
    } else if (catalog->ending == HT_FILE_CUT_OFF && fills_duration(catalog, pass, container)) {
        catalog->ending = HT_FILE_WHOLE;
    }
    /* Damage that broke a packet's header most likely began in the packet before. */
    if (catalog->ending == HT_FILE_DAMAGED && catalog->packet_count > 1)
        catalog->packet_count--;
}

/* How far packets move between decoding and showing; 0 where equal stamps leave that open. */
static int reorder_depth(const GArray *shown, const int *place_in_file) {
    const shown_packet *entries = (const shown_packet *)shown->data;
    int depth = 0;
    for (guint frame = 0; frame < shown->len; frame++) {
        if (frame > 0 && entries[frame].stamp == entries[frame - 1].stamp)
            return 0;
        depth = MAX(depth, place_in_file[entries[frame].packet] - (int)frame);
    }
    return depth;
}

static void number_frames(ht_catalog *catalog, scan *pass) {
    const int deepest_real_reordering = 16;
    shown_packet *shown = (shown_packet *)pass->shown->data;
    while (pass->shown->len > 0 && shown[pass->shown->len - 1].packet >= catalog->packet_count)
        g_array_set_size(pass->shown, pass->shown->len - 1);
    int count = catalog->frame_count = (int)pass->shown->len;
    catalog->frame_of_packet = g_new(int, catalog->packet_count);
    for (int packet = 0; packet < catalog->packet_count; packet++)
        catalog->frame_of_packet[packet] = HT_NOT_SHOWN;
    for (int place = 0; place < count; place++)
        catalog->frame_of_packet[shown[place].packet] = place;
    if (pass->all_stamped) {
        g_array_sort(pass->shown, compare_showing_order);
        catalog->reorder_depth = reorder_depth(pass->shown, catalog->frame_of_packet);
    }
    /* Deeper than any codec goes: the clock was set back, and the stamps are of no use. */
    if (!pass->all_stamped || catalog->reorder_depth > deepest_real_reordering) {
        catalog->reorder_depth = 0;
        return;
    }
    catalog->stamps = g_new(int64_t, count);
    for (int frame = 0; frame < count; frame++) {
        catalog->stamps[frame] = shown[frame].stamp;
        if (catalog->reorder_depth > 0)
            catalog->frame_of_packet[shown[frame].packet] = frame;
    }
}

static void number_keys(ht_catalog *catalog) {
    for (guint index = 0; index < catalog->keys->len; index++) {
        ht_key_frame *key = ht_catalog_key(catalog, index);
        key->frame = key->mark.number < catalog->packet_count
                         ? catalog->frame_of_packet[key->mark.number]
                         : HT_NOT_SHOWN;
    }
}

/* Only these formats list every packet; the others list key frames, or nothing. */
static int count_listed(const ht_container *container) {
    bool lists_all = ht_container_is(container, "mov") || ht_container_is(container, "avi");
    return container->stream && lists_all ? avformat_index_get_entries_count(container->stream) : 0;
}

bool ht_catalog_scan(ht_catalog *catalog, ht_container *container, bool first_only,
                     ht_error *error) {
    *catalog = (ht_catalog){.keys = g_array_new(false, false, sizeof(ht_key_frame)),
                            .has_showing_times = true};
    g_autoptr(GArray) shown = g_array_new(false, false, sizeof(shown_packet));
    scan pass = {shown, count_listed(container), -1, AV_NOPTS_VALUE, .all_stamped = true};
    bool clean =
        pass.listed <= HT_VIDEO_MAX_FRAMES && read_packets(catalog, &pass, container, first_only);
    if (!ht_video_check_count(container->name, MAX(pass.listed, catalog->packet_count), error))
        return false;
    if (!container->stream && clean)
        return ht_fail(error, "%s: holds no video; name a file with pictures in it",
                       container->name);
    if (container->stream) {
        judge_ending(catalog, &pass, container);
        number_frames(catalog, &pass);
        number_keys(catalog);
    }
    catalog->has_any_stamp = pass.latest_stamp != AV_NOPTS_VALUE;
    return catalog->frame_count > 0 ||
           ht_fail(error, "%s: the file is cut off before frame 0; copy it from the camera again",
                   container->name);
}

int ht_catalog_longest_seek(const ht_catalog *catalog) {
    int longest = 0, latest = 0;
    for (guint index = 0; index < catalog->keys->len; index++) {
        int frame = MAX(ht_catalog_key(catalog, index)->frame, latest);
        longest = MAX(longest, frame - latest);
        latest = frame;
    }
    return MAX(longest, catalog->frame_count - latest);
}

void ht_catalog_drop_first(ht_catalog *catalog, int count) {
    for (int packet = 0; packet < catalog->packet_count; packet++)
        if (catalog->frame_of_packet[packet] != HT_NOT_SHOWN)
            catalog->frame_of_packet[packet] -= count;
    catalog->frame_count -= count;
    if (catalog->stamps)
        memmove(catalog->stamps, catalog->stamps + count,
                (size_t)catalog->frame_count * sizeof *catalog->stamps);
    number_keys(catalog);
}

void ht_catalog_clear(ht_catalog *catalog) {
    g_free(catalog->frame_of_packet);
    g_free(catalog->stamps);
    if (catalog->keys)
        g_array_unref(catalog->keys);
    *catalog = (ht_catalog){0};
}
