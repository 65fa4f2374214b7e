#include "video/ffmpeg/tags.h"

#include "video/ffmpeg/layout.h"

#include <math.h>

/* Nine numbers, of which a stored (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y). */
static const int32_t *find_matrix(const AVStream *stream, const AVFrame *picture) {
    const size_t matrix_bytes = 9 * sizeof(int32_t);
    const AVFrameSideData *own = av_frame_get_side_data(picture, AV_FRAME_DATA_DISPLAYMATRIX);
    if (own && own->size >= matrix_bytes)
        return (const int32_t *)own->data;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVPacketSideData *side_data = stream->codecpar->coded_side_data;
    int count = stream->codecpar->nb_coded_side_data;
#else
    const AVPacketSideData *side_data = stream->side_data;
    int count = stream->nb_side_data;
#endif
    for (int i = 0; i < count; i++)
        if (side_data[i].type == AV_PKT_DATA_DISPLAYMATRIX && side_data[i].size >= matrix_bytes)
            return (const int32_t *)side_data[i].data;
    return NULL;
}

static bool find_turn(ht_turn *turn, const int32_t *matrix) {
    const double tolerance = 0.01;
    if (!matrix)
        return true;
    double straight = fabs((double)matrix[0]) + fabs((double)matrix[4]);
    double crossed = fabs((double)matrix[1]) + fabs((double)matrix[3]);
    turn->swap = crossed > straight;
    turn->reverse_columns = matrix[turn->swap ? 1 : 0] < 0;
    turn->reverse_rows = matrix[turn->swap ? 3 : 4] < 0;
    return fmin(straight, crossed) <= tolerance * fmax(straight, crossed);
}

static double pixel_aspect(const AVStream *stream, const AVFrame *picture) {
    AVRational aspect = stream->sample_aspect_ratio.num > 0 ? stream->sample_aspect_ratio
                                                            : picture->sample_aspect_ratio;
    return aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 1;
}

static ht_scan find_scan(const AVStream *stream, const AVFrame *picture) {
#ifdef AV_FRAME_FLAG_INTERLACED
    bool interlaced = picture->flags & AV_FRAME_FLAG_INTERLACED;
    bool top_first = picture->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    bool interlaced = picture->interlaced_frame, top_first = picture->top_field_first;
#endif
    enum AVFieldOrder order = stream->codecpar->field_order;
    if (stream->codecpar->codec_id == AV_CODEC_ID_PNG) /* whose interlacing is no matter of time */
        interlaced = false;
    if (!interlaced && order > AV_FIELD_PROGRESSIVE) {
        interlaced = true;
        top_first = order == AV_FIELD_TT || order == AV_FIELD_TB;
    }
    return !interlaced ? HT_WHOLE_FRAMES : top_first ? HT_TOP_FIELD_FIRST : HT_BOTTOM_FIELD_FIRST;
}

bool ht_tags_read_picture(ht_stored_video *footage, const ht_container *container,
                          const AVFrame *picture, ht_error *error) {
    if (!ht_ffmpeg_layout(picture, &footage->layout))
        return ht_fail(error,
                       "%s: its pixel format (%s) cannot be read; export it as H.264 or FFV1",
                       container->name, av_get_pix_fmt_name(picture->format));
    if (!find_turn(&footage->turn, find_matrix(container->stream, picture)))
        return ht_fail(error,
                       "%s: is tagged to be shown at a slant; export it with the rotation applied",
                       container->name);
    footage->pixel_aspect = pixel_aspect(container->stream, picture);
    footage->scan = find_scan(container->stream, picture);
    return ht_video_check_size(container->name, picture->width, picture->height, error);
}

static double declared_rate(const AVStream *stream) {
    AVRational rate = stream->r_frame_rate.num > 0 ? stream->r_frame_rate : stream->avg_frame_rate;
    return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 0;
}

static double tagged_capture_rate(const ht_container *container) {
    const AVDictionaryEntry *tag =
        av_dict_get(container->demuxer->metadata, "com.android.capture.fps", NULL, 0);
    double rate = tag ? g_ascii_strtod(tag->value, NULL) : 0;
    return rate > 0 && isfinite(rate) ? rate : 0;
}

void ht_tags_read_times(ht_stored_video *footage, const ht_container *container,
                        const int64_t *stamps, bool has_any_stamp, double stream_rate,
                        int held_back) {
    const AVStream *stream = container->stream;
    const AVCodecDescriptor *codec = avcodec_descriptor_get(stream->codecpar->codec_id);
    double tick = av_q2d(stream->time_base);
    /* AVI's stamps count frames, so they are never rounded. But an encoder that holds frames back
     * leaves empty ones after the first. */
    bool is_avi = ht_container_is(container, "avi");
    const int longest_usual_b_run = 3;
    bool uses_stamps = stamps && footage->count > 1;
    footage->stamps = (ht_stamps){
        .values = uses_stamps ? g_new(double, footage->count) : NULL,
        .resolution_seconds = is_avi ? 0 : tick,
        .padding_steps = is_avi && held_back > 0 ? held_back + longest_usual_b_run : 0,
        /* For a file without stamps, FFmpeg's declared rate is its own default of 25. */
        .nominal_rate = !uses_stamps && (stream_rate > 0 || !has_any_stamp) ? stream_rate
                                                                            : declared_rate(stream),
        .tagged_capture_rate = tagged_capture_rate(container),
    };
    for (int i = 0; uses_stamps && i < footage->count; i++)
        footage->stamps.values[i] = (double)((uint64_t)stamps[i] - stamps[0]) * tick;
    footage->predicts_pictures = codec && !(codec->props & AV_CODEC_PROP_INTRA_ONLY);
}
