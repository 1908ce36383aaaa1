#include "pull/probe_pcsr.h"

#include "base/memory.h"
#include "capture/gmon_read.h"
#include "os/clock.h"
#include "os/file.h"
#include "transport/openocd.h"

#define DWT_PCSR 0xe000101cU
#define DEMCR 0xe000edfcU
#define BATCH_SECONDS 0.1
#define LONGEST_BURST_SECONDS 10.0 /* Ctrl-C has to wait for one */

enum {
    TRCENA_BYTE = 3,
    TRCENA = 1,
    TRIAL_READS = 16,
    LARGEST_BATCH = 4096,
    BURST_READS = 1024,
    BURST_RANGE_BYTES = 256 * 1024,
};

static bool is_pc(uint32_t word)
{
    return word != 0 && word != UINT32_MAX;
}

static bool read_words(struct pcsr *pcsr, uint32_t *words, size_t count, struct error *error)
{
    double start = clock_now();
    bool ok = openocd_read_often(pcsr->probe->link, DWT_PCSR, words, count, error);
    pcsr->read_seconds = (clock_now() - start) / (double)count;
    return ok;
}

static bool try_register(void *context, struct error *error)
{
    struct pcsr *pcsr = context;
    const struct target_memory *memory = &pcsr->probe->link->memory;
    uint8_t demcr[4];
    if (!memory->read(memory->context, DEMCR, demcr, sizeof demcr, error)) {
        return false;
    }
    if (!(demcr[TRCENA_BYTE] & TRCENA)) {
        demcr[TRCENA_BYTE] |= TRCENA;
        if (!memory->write(memory->context, DEMCR, demcr, sizeof demcr, error)) {
            return false;
        }
    }
    uint32_t words[TRIAL_READS];
    bool readable = read_words(pcsr, words, COUNT_OF(words), error);
    for (size_t i = 0; readable && i < COUNT_OF(words); i++) {
        pcsr->present |= is_pc(words[i]);
    }
    return !pcsr->probe->link->broken;
}

static struct image_range all_code(const struct pcsr *pcsr)
{
    const struct image_facts *facts = image_facts(pcsr->probe->pull->image);
    if (facts->code_count == 0) {
        return (struct image_range){0};
    }
    return (struct image_range){facts->code[0].start / 2 * 2,
                                (facts->code[facts->code_count - 1].end + 1) / 2 * 2};
}

bool pcsr_open(struct pcsr *pcsr, struct probe *probe, struct error *error)
{
    *pcsr = (struct pcsr){.probe = probe};
    if (!probe_run(probe, 0, error) || !probe_retry(probe, try_register, pcsr, error)) {
        return false;
    }
    struct image_range code = all_code(pcsr);
    struct error ignored;
    pcsr->bursts = pcsr->present && probe->pull->options->rate_hz == 0 &&
                   code.end - code.start <= BURST_RANGE_BYTES &&
                   temporary_folder_create(&pcsr->folder, &ignored);
    return true;
}

void pcsr_close(struct pcsr *pcsr)
{
    temporary_folder_remove(&pcsr->folder);
}

bool pcsr_read(struct pcsr *pcsr, struct tally *tally, struct error *error)
{
    uint32_t words[LARGEST_BATCH];
    double fitting =
        pcsr->probe->pull->options->rate_hz != 0 ? 1 : BATCH_SECONDS / pcsr->read_seconds;
    size_t count = (size_t)MAX(MIN(fitting, LARGEST_BATCH), 1);
    if (!read_words(pcsr, words, count, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (is_pc(words[i])) {
            tally_add(tally, words[i], NO_INDEX, 1);
        } else {
            tally->unanswered++;
        }
    }
    return true;
}

/* Whether each bin is one halfword, and none has filled up. */
static bool is_exact(const struct gmon_histogram *histogram)
{
    for (uint32_t bin = 0; bin < histogram->bin_count; bin++) {
        if (gmon_bin_count(histogram, bin) == UINT16_MAX) {
            return false;
        }
    }
    return histogram->high - histogram->low == 2ULL * histogram->bin_count;
}

/* OpenOCD 0.12 writes one histogram, and later versions one for each cluster of samples. */
static bool add_bins(const struct gmon_file *file, uint64_t reads, struct tally *tally)
{
    VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
        if (!is_exact(histogram)) {
            return false;
        }
    }
    VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
        for (uint32_t bin = 0; bin < histogram->bin_count; bin++) {
            uint64_t pc = gmon_bin_start(histogram, bin);
            uint64_t count = MIN(gmon_bin_count(histogram, bin), reads);
            if (count > 0 && is_pc((uint32_t)pc)) {
                tally_add(tally, pc, NO_INDEX, count);
                reads -= count;
            }
        }
    }
    tally->unanswered += reads;
    return true;
}

/* Until one has been timed, it follows the latest single reads, so one hitch decides nothing. */
static double expected_burst_seconds(const struct pcsr *pcsr)
{
    return pcsr->burst_seconds > 0 ? pcsr->burst_seconds : BURST_READS * pcsr->read_seconds / 2;
}

bool pcsr_burst(struct pcsr *pcsr, double seconds_left, struct tally *tally, struct error *error)
{
    /* A read that is in no bin may be of a boot ROM or of a halted core. Single reads can tell. */
    pcsr->bursts &= tally->unanswered == 0;
    if (!pcsr->bursts || expected_burst_seconds(pcsr) > MIN(seconds_left, LONGEST_BURST_SECONDS)) {
        return false;
    }
    char *path = string_format("%s/burst", pcsr->folder.path);
    struct image_range code = all_code(pcsr);

    /* The first is short, since it may be for nothing. */
    struct openocd_burst burst = {code.start, code.end,
                                  tally->taken > 0 && seconds_left > 1 + pcsr->burst_seconds, path,
                                  DEBUG_REPLY_SECONDS + 1 + 4 * BURST_READS * pcsr->read_seconds};
    struct buffer bytes = {0};
    struct gmon_file file = {0};
    uint64_t reads = 0;
    double start = clock_now();
    pcsr->bursts = openocd_sample_burst(pcsr->probe->link, &burst, &reads, error) &&
                   file_read(path, GMON_MAX_BYTES, &bytes, error) && remove(path) == 0 &&
                   gmon_read(bytes.data, bytes.size, GMON_GNU_LAYOUT,
                             (struct gmon_target){.address_bytes = 4}, &file, error) &&
                   add_bins(&file, reads, tally);
    if (pcsr->bursts) {
        pcsr->burst_seconds = (clock_now() - start) * BURST_READS / (double)MAX(reads, BURST_READS);
    }
    gmon_file_free(&file);
    buffer_free(&bytes);
    free(path);
    return pcsr->bursts;
}
