/* Offsets in a FlatBuffers file point forward, so it is written from its end, and a thing's place
 * is its distance from that end. */
#include "tests/trackers/tiny_model.h"

#include <string.h>

static int32_t put(tiny_model *model, const void *data, size_t size) {
    g_byte_array_prepend(model->bytes, data, (guint)size);
    return (int32_t)model->bytes->len;
}

static int32_t put_number(tiny_model *model, int32_t number) {
    return put(model, &number, sizeof number);
}

static int32_t put_offset(tiny_model *model, int32_t place) {
    return put_number(model, (int32_t)model->bytes->len + 4 - place);
}

static int32_t put_vector(tiny_model *model, const void *items, size_t count, size_t item_size) {
    put(model, items, count * item_size);
    return put_number(model, (int32_t)count);
}

static int32_t put_until_zero(tiny_model *model, const int32_t *numbers) {
    size_t count = 0;
    while (numbers[count])
        count++;
    return put_vector(model, numbers, count, 4);
}

/* Frees `places`. */
static int32_t put_tables(tiny_model *model, GArray *places) {
    g_autoptr(GArray) owned = places;
    for (guint i = owned->len; i-- > 0;)
        put_offset(model, g_array_index(owned, int32_t, i));
    return put_number(model, (int32_t)owned->len);
}

/* `kinds` has a letter a field: n for a number, o for an offset, - for absent. */
static int32_t put_table(tiny_model *model, const char *kinds, const int32_t *values) {
    int count = (int)strlen(kinds);
    uint16_t layout[10] = {4 + 2 * count, 4 + 4 * count};
    for (int i = count - 1; i >= 0; i--) {
        (kinds[i] == 'o' ? put_offset : put_number)(model, values[i]);
        layout[2 + i] = kinds[i] == '-' ? 0 : 4 + 4 * i;
    }
    int32_t place = put_number(model, layout[0]);
    put(model, layout, layout[0]);
    return place;
}

static int32_t append(GArray *places, int32_t place) {
    return (int32_t)g_array_append_val(places, place)->len - 1;
}

static GArray *new_places(void) {
    return g_array_new(FALSE, FALSE, sizeof(int32_t));
}

tiny_model tiny_model_new(void) {
    tiny_model model = {g_byte_array_new(), new_places(), new_places(), new_places(), new_places()};
    tiny_tensor(&model, (tiny_shape){{1}}, 0, &(float){0}, sizeof(float));
    return model;
}

int32_t tiny_tensor(tiny_model *model, tiny_shape shape, int type, const void *data, size_t size) {
    int32_t stored = data ? put_vector(model, data, size, 1) : 0;
    int32_t buffer = append(model->buffers, put_table(model, data ? "o" : "-", &stored));
    const int32_t fields[] = {put_until_zero(model, shape.sizes), type, buffer};
    return append(model->tensors, put_table(model, "onn", fields));
}

int32_t tiny_apply(tiny_model *model, tiny_operator operator, tiny_shape result) {
    int32_t made = tiny_tensor(model, result, 0, NULL, 0);
    int32_t code = append(model->codes, put_table(model, "n", &operator.code));
    int32_t operands = put_until_zero(model, operator.operands);
    int32_t results = put_vector(model, &made, 1, 4);
    int32_t options = put_table(model, "nnnnnn", operator.options);
    const int32_t fields[] = {code, operands, results, operator.options_type, options};
    append(model->operators, put_table(model, "noono", fields));
    return made;
}

GBytes *tiny_model_finish(tiny_model *model, int32_t input, const int32_t *outputs, size_t count) {
    int32_t graph[4], root[5] = {3};
    graph[0] = put_tables(model, model->tensors);
    graph[1] = put_vector(model, &input, 1, 4);
    graph[2] = put_vector(model, outputs, count, 4);
    graph[3] = put_tables(model, model->operators);
    GArray *graphs = new_places();
    append(graphs, put_table(model, "oooo", graph));
    root[1] = put_tables(model, model->codes);
    root[2] = put_tables(model, graphs);
    root[4] = put_tables(model, model->buffers);
    int32_t place = put_table(model, "noo-o", root);
    put(model, "TFL3", 4);
    put_offset(model, place);
    g_autoptr(GByteArray) bytes = model->bytes;
    return g_bytes_new(bytes->data, bytes->len);
}
