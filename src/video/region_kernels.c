#include "video/region_kernels.h"

#include "core/vector.h"

#if defined(__SSE2__)
#include <immintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef float quad __attribute__((vector_size(4 * sizeof(float))));

#if HT_VECTOR_BYTES == 64
#define ZIP_LOW 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define ZIP_HIGH 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#elif HT_VECTOR_BYTES == 32
#define ZIP_LOW 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_HIGH 4, 12, 5, 13, 6, 14, 7, 15
#else
#define ZIP_LOW 0, 4, 1, 5
#define ZIP_HIGH 2, 6, 3, 7
#endif

ALWAYS_INLINE int32_t load_unit(const uint8_t *unit, int unit_bytes) {
    uint32_t value = 0;
    for (int byte = 0; byte < unit_bytes; byte++)
        value |= (uint32_t)unit[byte] << 8 * byte;
    return (int32_t)value;
}

/* GCC makes poor code of widening loads, so x86 names the instructions. */
ALWAYS_INLINE ht_ints load_units(const uint8_t *units, int unit_bytes) {
#if defined(__AVX512F__)
    if (unit_bytes == 1)
        return (ht_ints)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)units));
    if (unit_bytes == 2)
        return (ht_ints)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)units));
    if (unit_bytes == 3) {
        __m512i fours = _mm512_permutexvar_epi32(
            _mm512_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0),
            _mm512_maskz_loadu_epi32(0xfff, units));
        return (ht_ints)_mm512_shuffle_epi8(fours,
                                            _mm512_set4_epi32(0xb0a09, 0x80706, 0x50403, 0x20100));
    }
#elif defined(__AVX2__)
    if (unit_bytes == 1)
        return (ht_ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)units));
    if (unit_bytes == 2)
        return (ht_ints)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)units));
    if (unit_bytes == 3)
        return (ht_ints)_mm256_shuffle_epi8(
            _mm256_loadu2_m128i((const void *)(units + 8), (const void *)units),
            _mm256_setr_epi32(0x20100, 0x50403, 0x80706, 0xb0a09, 0x60504, 0x90807, 0xc0b0a,
                              0xf0e0d));
#elif defined(__SSE2__)
    const __m128i zero = _mm_setzero_si128();
    if (unit_bytes == 1)
        return (ht_ints)_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_loadu_si32(units), zero), zero);
    if (unit_bytes == 2)
        return (ht_ints)_mm_unpacklo_epi16(_mm_loadl_epi64((const void *)units), zero);
#endif
    ht_ints values;
    if (unit_bytes == 4)
        memcpy(&values, units, sizeof values);
    else
        for (int lane = 0; lane < HT_FLOAT_LANES; lane++)
            values[lane] = load_unit(units + lane * unit_bytes, unit_bytes);
    return values;
}

ALWAYS_INLINE ht_floats sample_values(ht_ints units, ht_sample_code code) {
    if (code.unit_bytes > 1)
        units = (units >> code.shift) & code.mask;
    ht_floats values = __builtin_convertvector(units, ht_floats) * code.gain + code.offset;
    ht_floats zero = {0};
    values = ht_select_floats(values > code.lowest, values, zero + code.lowest);
    return ht_select_floats(values < code.highest, values, zero + code.highest);
}

ALWAYS_INLINE void unpack_sized(const uint8_t *units, ptrdiff_t stride_bytes, ht_sample_code code,
                                int unit_bytes, ht_image target, int plane) {
    code.unit_bytes = unit_bytes;
    int last = target.width - HT_FLOAT_LANES;
    for (int y = 0; y < target.height; y++) {
        const uint8_t *in = units + y * stride_bytes;
        float *out = ht_image_row(&target, plane, y);
        uint8_t short_row[HT_VECTOR_BYTES];
        if (last < 0) {
            memset(short_row, 0, sizeof short_row);
            in = memcpy(short_row, in, (size_t)target.width * (size_t)unit_bytes);
        }
        /* A row or two of a window are too little for the processor to see what comes next. */
        const uint8_t *later = units + MIN(y + 6, target.height - 1) * stride_bytes;
        for (int byte = 0; byte < target.width * unit_bytes; byte += 64)
            __builtin_prefetch(later + byte);
        for (int x = 0; x < last; x += HT_FLOAT_LANES)
            ht_store_floats(out + x,
                            sample_values(load_units(in + x * unit_bytes, unit_bytes), code));
        int x = MAX(last, 0);
        ht_store_floats(out + x, sample_values(load_units(in + x * unit_bytes, unit_bytes), code));
    }
}

static void unpack(const uint8_t *units, ptrdiff_t stride_bytes, const ht_sample_code *code,
                   const ht_image *target, int plane) {
    if (code->unit_bytes == 1)
        unpack_sized(units, stride_bytes, *code, 1, *target, plane);
    else if (code->unit_bytes == 2)
        unpack_sized(units, stride_bytes, *code, 2, *target, plane);
    else if (code->unit_bytes == 3)
        unpack_sized(units, stride_bytes, *code, 3, *target, plane);
    else
        unpack_sized(units, stride_bytes, *code, 4, *target, plane);
}

ALWAYS_INLINE ht_floats blend(const float *first, const float *second, float share) {
    ht_floats start = ht_load_floats(first);
    return start + (ht_load_floats(second) - start) * share;
}

static void double_width(const ht_image *source, float first, const ht_image *target, int plane) {
    int odd_skip = first >= 0.5f, width = target->width;
    float odd_share = first + 0.5f - (float)odd_skip;
    for (int y = 0; y < target->height; y++) {
        const float *in = ht_image_row(source, 0, y);
        float *out = ht_image_row(target, plane, y);
        for (int x = 0; x < width; x += 2 * HT_FLOAT_LANES, in += HT_FLOAT_LANES) {
            ht_floats even = blend(in, in + 1, first);
            ht_floats odd = blend(in + odd_skip, in + odd_skip + 1, odd_share);
            ht_store_floats(out + x, __builtin_shufflevector(even, odd, ZIP_LOW));
            if (x + HT_FLOAT_LANES < width)
                ht_store_floats(out + x + HT_FLOAT_LANES,
                                __builtin_shufflevector(even, odd, ZIP_HIGH));
        }
    }
}

static void resample_rows(const ht_image *source, float first, float step, const ht_image *target,
                          int plane) {
    int width = target->width;
    for (int y = 0; y < target->height; y++) {
        float position = CLAMP(first + (float)y * step, 0, (float)source->height - 1);
        int row = (int)position;
        const float *above = ht_image_row(source, 0, row);
        const float *below = ht_image_row(source, 0, MIN(row + 1, source->height - 1));
        float *out = ht_image_row(target, plane, y);
        for (int x = 0; x < width; x += HT_FLOAT_LANES)
            ht_store_floats(out + x, blend(above + x, below + x, position - (float)row));
    }
}

static void demosaic(const ht_image *mosaic, int red_column, int red_row, const ht_image *rgb) {
    ht_ints in_red_column;
    for (int lane = 0; lane < HT_FLOAT_LANES; lane++)
        in_red_column[lane] = -((lane & 1) == red_column);
    for (int y = 0; y < rgb->height; y++) {
        const float *above = ht_image_row(mosaic, 0, y), *here = above + mosaic->stride;
        const float *below = here + mosaic->stride;
        /* Each row holds green and one other colour, its own. */
        int own_plane = (y & 1) == red_row ? 0 : 2;
        ht_ints at_own = own_plane == 0 ? in_red_column : ~in_red_column;
        float *own = ht_image_row(rgb, own_plane, y), *green = ht_image_row(rgb, 1, y);
        float *other = ht_image_row(rgb, 2 - own_plane, y);
        for (int x = 0; x < rgb->width; x += HT_FLOAT_LANES) {
            ht_floats centre = ht_load_floats(here + x + 1);
            ht_floats beside = blend(here + x, here + x + 2, 0.5f);
            ht_floats upright = blend(above + x + 1, below + x + 1, 0.5f);
            ht_floats corners =
                blend(above + x, above + x + 2, 0.5f) + blend(below + x, below + x + 2, 0.5f);
            ht_store_floats(own + x, ht_select_floats(at_own, centre, beside));
            ht_store_floats(green + x, ht_select_floats(at_own, (beside + upright) * 0.5f, centre));
            ht_store_floats(other + x, ht_select_floats(at_own, corners * 0.5f, upright));
        }
    }
}

/* Any 2 x 2 tile holds one red, two green and one blue. */
static void blur_mosaic(const ht_image *mosaic, const ht_image *target) {
    for (int y = 0; y < target->height; y++) {
        float *out = ht_image_row(target, 0, y);
        for (int x = 0; x < target->width; x += HT_FLOAT_LANES) {
            ht_floats rows[3];
            for (int i = 0; i < 3; i++) {
                const float *in = ht_image_row(mosaic, 0, y + i) + x;
                rows[i] = blend(in, in + 2, 0.5f) + ht_load_floats(in + 1);
            }
            ht_store_floats(out + x, (rows[0] + rows[2]) * 0.125f + rows[1] * 0.25f);
        }
    }
}

/* BT.601. Written as differences from green, so that grey stays exactly grey. */
static void from_rgb(const ht_image *rgb, const ht_image *target) {
    const ht_image in = *rgb, out = *target;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)in.stride * in.height; i += HT_FLOAT_LANES) {
        ht_floats green = ht_load_floats(in.plane[1] + i);
        ht_floats red = ht_load_floats(in.plane[0] + i) - green;
        ht_floats blue = ht_load_floats(in.plane[2] + i) - green;
        ht_floats luma = red * 0.299f + blue * 0.114f;
        ht_store_floats(out.plane[0] + i, green + luma);
        if (out.planes == 3) {
            ht_store_floats(out.plane[1] + i, (blue - luma) * (1 / 1.772f));
            ht_store_floats(out.plane[2] + i, (red - luma) * (1 / 1.402f));
        }
    }
}

/* Turns four rows of four into four columns. */
ALWAYS_INLINE void transpose_block(const float *in, ptrdiff_t in_stride, float *out,
                                   ptrdiff_t out_stride) {
    quad rows[4], pairs[4];
    for (int i = 0; i < 4; i++)
        memcpy(&rows[i], in + i * in_stride, sizeof(quad));
    for (int i = 0; i < 2; i++) {
        pairs[2 * i] = __builtin_shufflevector(rows[i], rows[i + 2], 0, 4, 1, 5);
        pairs[2 * i + 1] = __builtin_shufflevector(rows[i], rows[i + 2], 2, 6, 3, 7);
    }
    for (int i = 0; i < 2; i++) {
        quad even = __builtin_shufflevector(pairs[i], pairs[i + 2], 0, 4, 1, 5);
        quad odd = __builtin_shufflevector(pairs[i], pairs[i + 2], 2, 6, 3, 7);
        memcpy(out + 2 * i * out_stride, &even, sizeof even);
        memcpy(out + (2 * i + 1) * out_stride, &odd, sizeof odd);
    }
}

static void transpose(const float *in, ptrdiff_t in_stride, int width, int height, float *out,
                      ptrdiff_t out_stride) {
    if (width < 4 || height < 4) {
        for (int x = 0; x < width; x++)
            for (int y = 0; y < height; y++)
                out[x * out_stride + y] = in[y * in_stride + x];
        return;
    }
    for (int column = 0; column < width; column += 4) {
        for (int row = 0; row < height; row += 4) {
            int x = MIN(column, width - 4), y = MIN(row, height - 4);
            transpose_block(in + y * in_stride + x, in_stride, out + x * out_stride + y,
                            out_stride);
        }
    }
}

static void turn(const ht_image *source, gboolean reverse_columns, gboolean reverse_rows,
                 gboolean swap, const ht_image *target, int plane) {
    int width = source->width, height = source->height;
    const float *first = ht_image_row(source, plane, reverse_rows ? height - 1 : 0);
    ptrdiff_t stride = reverse_rows ? -source->stride : source->stride;
    if (swap) {
        transpose(first, stride, width, height,
                  ht_image_row(target, plane, reverse_columns ? width - 1 : 0),
                  reverse_columns ? -target->stride : target->stride);
        return;
    }
    for (int y = 0; y < height; y++) {
        const float *restrict in = first + y * stride;
        float *restrict out = ht_image_row(target, plane, y);
        if (reverse_columns)
            for (int x = 0; x < width; x++)
                out[x] = in[width - 1 - x];
        else
            memcpy(out, in, (size_t)width * sizeof *out);
    }
}

static void widen_range(const ht_image *image, float *lowest, float *highest) {
    float low = *lowest, high = *highest;
    for (int y = 2; y < image->height; y++) {
        const float *above = ht_image_row(image, 0, y - 2), *here = ht_image_row(image, 0, y);
#pragma omp simd reduction(min : low) reduction(max : high)
        for (int x = 2; x < image->width; x++) {
            float a = above[x - 2], b = above[x], c = here[x - 2], d = here[x];
            float brightest = MAX(MAX(a, b), MAX(c, d)), darkest = MIN(MIN(a, b), MIN(c, d));
            low = MIN(low, brightest);
            high = MAX(high, darkest);
        }
    }
    *lowest = low;
    *highest = high;
}

static float total(const ht_image *image) {
    float sum = 0;
    for (int y = 0; y < image->height; y++) {
        const float *row = ht_image_row(image, 0, y);
#pragma omp simd reduction(+ : sum)
        for (int x = 0; x < image->width; x++)
            sum += row[x];
    }
    return sum;
}

static float greatest_change(const ht_image *before, const ht_image *after) {
    float greatest = 0, gain = (total(after) + 1) / (total(before) + 1);
    gain = CLAMP(gain, 1 / 1.5f, 1.5f);
    for (int top = 0; top < after->height; top += HT_CHANGE_ROWS) {
        for (int x = 0; x < after->width; x += HT_FLOAT_LANES) {
            ht_floats sums = {0};
            for (int y = top; y < MIN(top + HT_CHANGE_ROWS, after->height); y++)
                sums += ht_abs_floats(ht_load_floats(ht_image_row(after, 0, y) + x) -
                                      ht_load_floats(ht_image_row(before, 0, y) + x) * gain);
            int lanes = MIN(HT_FLOAT_LANES, after->width - x);
#pragma omp simd reduction(max : greatest)
            for (int lane = 0; lane < lanes; lane++)
                greatest = MAX(greatest, sums[lane]);
        }
    }
    return greatest;
}

const ht_region_kernels HT_KERNEL_TABLE(ht_region_kernel_table) = {
    unpack,   double_width, resample_rows, demosaic,       blur_mosaic,
    from_rgb, turn,         widen_range,   greatest_change};
