#include "pipeline/batch/batch.h"

enum {
    MOST_SHARDS = 100000
};

#define FIELD(name) .offset = offsetof(ht_batch_settings, name)

ht_batch_settings ht_batch_defaults(void) {
    return (ht_batch_settings){.cpus = 2};
}

static bool parse_shard(const char *text, void *field, ht_error *error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    guint64 number = 0, count = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &number, NULL))
        return ht_fail_usage(
            error, "'%s' is no shard; give I/N, as 3/8, with I from 1 to N and N up to %d", text,
            MOST_SHARDS);
    *(ht_shard *)field = (ht_shard){(int)number, (int)count};
    return true;
}

static char *format_shard(const void *field) {
    const ht_shard *shard = field;
    return shard->count ? g_strdup_printf("%d/%d", shard->number, shard->count) : NULL;
}

const ht_option ht_dry_run_options[] = {
    {"dry-run", NULL, "check the whole study and list every problem, but start and write nothing",
     HT_OPTION_FLAG, FIELD(is_dry_run)},
    {0},
};

const ht_option ht_shard_options[] = {
    {"shard", "I/N", "only track part I of N, for a later run into the same OUT; I counts from 1",
     HT_OPTION_CUSTOM, FIELD(shard), .parse = parse_shard, .format = format_shard},
    {"shard-logs", "FOLDER", "where a shard marks that it finished; 'submit' sets it",
     HT_OPTION_TEXT, FIELD(shard_logs)},
    {"after-shards", "N", "report those of N shards that left no mark there; 'submit' sets it",
     HT_OPTION_INTEGER, FIELD(after_shards), .minimum = 1, .maximum = MOST_SHARDS},
    {0},
};

const ht_option ht_slurm_options[] = {
    {"shards", "N", "jobs to track with (default: one for 25 clips, and at most 100)",
     HT_OPTION_INTEGER, FIELD(shards), .minimum = 1, .maximum = MOST_SHARDS},
    {"partition", "NAME", "the partition for all jobs", HT_OPTION_TEXT, FIELD(partition)},
    {"time", "TIME", "each job's limit, as sbatch takes it: 30 is minutes, 2:00:00 is hours",
     HT_OPTION_TEXT, FIELD(time)},
    {"analysis-time", "TIME", "another limit for the analysis", HT_OPTION_TEXT,
     FIELD(analysis_time)},
    {"memory", "SIZE", "each job's memory, such as 4G", HT_OPTION_TEXT, FIELD(memory)},
    {"cpus", "N", "each job's cores", HT_OPTION_INTEGER, FIELD(cpus), .minimum = 1,
     .maximum = 1024},
    {"sbatch", "OPTIONS", "more for sbatch, as --sbatch='--account=lab --qos=short'",
     HT_OPTION_TEXT, FIELD(sbatch)},
    {0},
};
