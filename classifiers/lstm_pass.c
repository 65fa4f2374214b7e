#include "classifiers/lstm_pass.h"

enum {
    WINDOWS = HT_LSTM_PASS_WINDOWS,
    /* The weights' gradients are taken from this many rows at a time, while those are cached. */
    GRADIENT_ROWS = 96,
};

size_t ht_longest_window(const ht_examples *examples, size_t first, size_t count) {
    size_t longest = 1;
    for (size_t i = first; i < first + count; i++)
        longest = MAX(longest, examples->windows[i].length);
    return longest;
}

ht_lstm_pass ht_lstm_pass_make(const ht_lstm *lstm, size_t longest, bool scores_every_step) {
    size_t rows = (longest + 1) * WINDOWS, scored = (scores_every_step ? longest : 1) * WINDOWS;
    return (ht_lstm_pass){
        .lstm = lstm,
        .scores_every_step = scores_every_step,
        .row_room = rows,
        .starts = g_new0(size_t, longest + 2),
        .joined = ht_floats_new(rows * ht_padded(lstm->depth)),
        .cells = ht_floats_new(rows * lstm->width),
        .gates = ht_floats_new(rows * lstm->panels * HT_GATE_BLOCK),
        .kept = ht_floats_new(WINDOWS * lstm->width),
        .shifts = ht_floats_new(lstm->sizes.shape.step_columns),
        .output_slopes = ht_floats_new(WINDOWS * lstm->width),
        .cell_slopes = ht_floats_new(WINDOWS * lstm->width),
        .head_slopes = ht_floats_new(scored * lstm->width),
        .head = ht_pass_make(&lstm->head, scored),
    };
}

void ht_lstm_pass_clear(ht_lstm_pass *pass) {
    float *arrays[] = {pass->joined, pass->cells,         pass->gates,       pass->kept,
                       pass->shifts, pass->output_slopes, pass->cell_slopes, pass->head_slopes};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_aligned_free(arrays[i]);
    g_free(pass->starts);
    ht_pass_clear(&pass->head);
}

static size_t rows_at(const ht_lstm_pass *pass, size_t step) {
    return pass->starts[step + 1] - pass->starts[step];
}

static size_t first_scored(const ht_lstm_pass *pass) {
    return pass->scores_every_step ? 0 : pass->steps - 1;
}

static size_t scored_rows(const ht_lstm_pass *pass) {
    return pass->starts[pass->steps] - pass->starts[first_scored(pass)];
}

static float *joined_at(const ht_lstm_pass *pass, size_t row) {
    return pass->joined + row * ht_padded(pass->lstm->depth);
}

static float *gates_at(const ht_lstm_pass *pass, size_t panel, size_t row) {
    return pass->gates + (panel * pass->row_room + row) * HT_GATE_BLOCK;
}

static float *cells_at(const ht_lstm_pass *pass, size_t panel, size_t row) {
    return pass->cells + (panel * pass->row_room + row) * HT_UNIT_BLOCK;
}

static ht_lstm_cells step_of(const ht_lstm_pass *pass, size_t panel, size_t step) {
    return (ht_lstm_cells){rows_at(pass, step), gates_at(pass, panel, pass->starts[step]),
                           cells_at(pass, panel, pass->starts[step]),
                           cells_at(pass, panel, pass->starts[step + 1])};
}

static void arrange(ht_lstm_pass *pass, const ht_window *windows, const int *chosen, size_t count) {
    size_t *members = pass->members;
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && windows[members[place - 1]].length < windows[chosen[i]].length; place--)
            members[place] = members[place - 1];
        members[place] = (size_t)chosen[i];
    }
    pass->count = count;
    pass->steps = windows[members[0]].length;
    for (size_t step = 0, begun = 0; step <= pass->steps; step++) {
        while (begun < count && windows[members[begun]].length + step >= pass->steps)
            begun++;
        pass->starts[step + 1] = pass->starts[step] + begun;
    }
}

static void disturb(const ht_lstm *lstm, float *values, size_t count, double deviation,
                    ht_random *random) {
    if (deviation > 0)
        lstm->kernels->add_noise(values, count, (float)deviation, (uint32_t)ht_random_bits(random));
}

static void fill_window(const ht_lstm_pass *pass, size_t member, const ht_example *example,
                        ht_lstm_disturbance *disturbance) {
    const ht_lstm *lstm = pass->lstm;
    size_t inputs = lstm->sizes.shape.step_columns;
    const size_t *starts = pass->starts + pass->steps - example->length;
    memset(joined_at(pass, starts[0] + member), 0, lstm->width * sizeof(float));
    for (size_t panel = 0; panel < lstm->panels; panel++)
        memset(cells_at(pass, panel, starts[0] + member), 0, sizeof(float[HT_UNIT_BLOCK]));
    memset(pass->shifts, 0, inputs * sizeof(float));
    disturb(lstm, pass->shifts, inputs, disturbance->shift, &disturbance->random);
    for (size_t step = 0; step < example->length; step++) {
        float *row = joined_at(pass, starts[step] + member) + lstm->width;
        lstm->kernels->take_inputs(example->steps + step * inputs, pass->shifts, inputs, row);
        disturb(lstm, row, inputs, disturbance->noise, &disturbance->random);
        row[inputs] = 1;
    }
}

static void run_head(const ht_lstm_pass *pass, const ht_examples *examples) {
    const ht_lstm *lstm = pass->lstm;
    size_t units = lstm->sizes.units, columns = lstm->sizes.shape.columns;
    float *inputs = pass->head.inputs;
    for (size_t step = first_scored(pass); step < pass->steps; step++)
        for (size_t member = 0; member < rows_at(pass, step); member++) {
            const float *outputs = joined_at(pass, pass->starts[step + 1] + member);
            const float *kept = pass->kept + member * lstm->width;
            for (size_t unit = 0; unit < units; unit++)
                inputs[unit] = outputs[unit] * kept[unit];
            if (columns > 0)
                lstm->kernels->take_inputs(&HT_AT(examples->rows, pass->members[member], 0), NULL,
                                           columns, inputs + units);
            inputs += units + columns;
        }
    ht_pass_forward(&pass->head, scored_rows(pass));
}

void ht_lstm_pass_forward(ht_lstm_pass *pass, const ht_examples *examples, const int *chosen,
                          size_t count, ht_lstm_disturbance *disturbance) {
    const ht_lstm *lstm = pass->lstm;
    size_t row_step = ht_padded(lstm->depth);
    arrange(pass, examples->windows, chosen, count);
    for (size_t member = 0; member < count; member++) {
        ht_example example = ht_example_at(examples, pass->members[member]);
        fill_window(pass, member, &example, disturbance);
    }
    for (size_t step = 0; step < pass->steps; step++)
        for (size_t panel = 0; panel < lstm->panels; panel++) {
            ht_lstm_cells cells = step_of(pass, panel, step);
            size_t skipped = step == 0 ? lstm->width : 0; /* no outputs yet */
            lstm->head.kernels->multiply(&(ht_layer_product){
                cells.rows, lstm->depth - skipped, HT_GATE_BLOCK,
                joined_at(pass, pass->starts[step]) + skipped, row_step, 1,
                lstm->parameters + ht_lstm_panel_start(lstm, panel) + skipped * HT_GATE_BLOCK,
                .result = cells.gates});
            lstm->kernels->forward(
                &cells, joined_at(pass, pass->starts[step + 1]) + panel * HT_UNIT_BLOCK, row_step);
        }
    /* A window drops the same units at all its steps, so that smoothness does not punish it. */
    lstm->kernels->draw_dropout(pass->kept, count * lstm->width, (float)disturbance->dropout,
                                (uint32_t)ht_random_bits(&disturbance->random));
    run_head(pass, examples);
}

void ht_lstm_pass_run(ht_lstm_pass *pass, const ht_examples *examples, size_t first, size_t end) {
    int chosen[WINDOWS];
    for (size_t i = 0; i < WINDOWS; i++)
        chosen[i] = (int)(first + i);
    ht_lstm_pass_forward(pass, examples, chosen, MIN(WINDOWS, end - first),
                         &(ht_lstm_disturbance){0});
}

/* Turns the step's gates into their slopes, and `output_slopes` into those of the step before. */
static void step_back(const ht_lstm_pass *pass, size_t step, const float *transposed) {
    const ht_lstm *lstm = pass->lstm;
    if (step >= first_scored(pass)) {
        const float *slopes =
            pass->head_slopes + ht_lstm_pass_row(pass, 0, pass->steps - 1 - step) * lstm->width;
        for (size_t i = 0, count = rows_at(pass, step) * lstm->width; i < count; i++)
            pass->output_slopes[i] += slopes[i] * pass->kept[i];
    }
    for (size_t panel = 0; panel < lstm->panels; panel++) {
        ht_lstm_cells cells = step_of(pass, panel, step);
        lstm->kernels->backward(&cells, pass->output_slopes + panel * HT_UNIT_BLOCK, lstm->width,
                                pass->cell_slopes + panel * WINDOWS * HT_UNIT_BLOCK);
    }
    for (size_t panel = 0; step > 0 && panel < lstm->panels; panel++)
        lstm->head.kernels->multiply(
            &(ht_layer_product){rows_at(pass, step - 1), HT_GATE_BLOCK, lstm->width,
                                gates_at(pass, panel, pass->starts[step]), HT_GATE_BLOCK, 1,
                                transposed + panel * HT_GATE_BLOCK * lstm->width,
                                .result = pass->output_slopes, .accumulate = panel > 0});
}

static void add_gradients(const ht_lstm_pass *pass, size_t first_row, size_t end_row,
                          float *gradients) {
    const ht_lstm *lstm = pass->lstm;
    for (size_t panel = 0; panel < lstm->panels; panel++)
        lstm->head.kernels->multiply(&(ht_layer_product){
            lstm->depth, end_row - first_row, HT_GATE_BLOCK, joined_at(pass, first_row), 1,
            ht_padded(lstm->depth), gates_at(pass, panel, first_row),
            .result = gradients + ht_lstm_panel_start(lstm, panel), .accumulate = true});
}

void ht_lstm_pass_backward(const ht_lstm_pass *pass, const float *transposed, float *gradients) {
    const ht_lstm *lstm = pass->lstm;
    ht_pass_backward(&pass->head, scored_rows(pass), 0);
    lstm->head.kernels->add_scaled(pass->head.gradients, lstm->head.parameter_count, 1,
                                   gradients + lstm->head_start);
    ht_pass_input_slopes(&pass->head, scored_rows(pass), lstm->sizes.units, pass->head_slopes);
    memset(pass->output_slopes, 0, WINDOWS * lstm->width * sizeof(float));
    memset(pass->cell_slopes, 0, WINDOWS * lstm->width * sizeof(float));
    size_t end_row = pass->starts[pass->steps];
    for (size_t step = pass->steps; step-- > 0;) {
        step_back(pass, step, transposed);
        if (step == 0 || end_row - pass->starts[step] >= GRADIENT_ROWS) {
            add_gradients(pass, pass->starts[step], end_row, gradients);
            end_row = pass->starts[step];
        }
    }
}
