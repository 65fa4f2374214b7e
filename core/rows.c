/* Each thread makes a block of rows, and waits for its turn to write it. */
#include "core/rows.h"

#include "core/parallel.h"

#include <errno.h>

enum {
    BLOCK_ROWS = 4096,
    USUAL_ROW_BYTES = 120,
};

typedef struct {
    const ht_rows *rows;
    FILE *file;
    GMutex lock;
    GCond has_turned;
    size_t turn;
    int cause; /* of the first failure */
} printing;

static void print_block(void *context, size_t block, G_GNUC_UNUSED int worker) {
    printing *job = context;
    g_autoptr(GString) text = g_string_sized_new((size_t)BLOCK_ROWS * USUAL_ROW_BYTES);
    size_t first = block * BLOCK_ROWS;
    job->rows->append(job->rows->context, first, MIN(first + BLOCK_ROWS, job->rows->count), text);
    g_mutex_lock(&job->lock);
    while (job->turn != block)
        g_cond_wait(&job->has_turned, &job->lock);
    if (!job->cause && fwrite(text->str, 1, text->len, job->file) != text->len)
        job->cause = errno;
    job->turn++;
    g_cond_broadcast(&job->has_turned);
    g_mutex_unlock(&job->lock);
}

bool ht_rows_print(const ht_rows *rows, FILE *file) {
    printing job = {rows, .file = file};
    g_mutex_init(&job.lock);
    g_cond_init(&job.has_turned);
    ht_parallel_for(rows->count / BLOCK_ROWS + 1, rows->threads, print_block, &job);
    g_cond_clear(&job.has_turned);
    g_mutex_clear(&job.lock);
    errno = job.cause;
    return !job.cause && fflush(file) == 0;
}
