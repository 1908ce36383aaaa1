#include "unit/unit.h"

#include "base/memory.h"
#include "os/child.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/replace.h"
#include "os/stream.h"
#include "os/temporary.h"

static struct error error;
static struct temporary_folder folder;
static char *path;

static int set_up(void **state)
{
    (void)state;
    assert_true(temporary_folder_create(&folder, &error));
    path = string_format("%s/é, file", folder.path);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    char *was = string_copy(folder.path);
    temporary_folder_remove(&folder);
    assert_false(file_exists(was));
    free(was);
    free(path);
    return 0;
}

static double soon(void)
{
    return clock_now() + 30;
}

static void assert_holds(const char *text)
{
    struct buffer bytes = {0};
    assert_true(file_read(path, 100, &bytes, &error));
    assert_string_equal((const char *)bytes.data, text);
    buffer_free(&bytes);
}

TEST(a_draft_shows_only_once_committed)
{
    struct draft draft;
    assert_true(file_replace(path, "old", 3, &error));
    assert_true(draft_open(&draft, path, &error));
    fputs("dropped", draft.stream);
    assert_true(draft_finish(&draft, &error));
    assert_holds("old");
    char *temporary = string_copy(draft.temporary);
    draft_discard(&draft);
    assert_false(file_exists(temporary));
    free(temporary);

    assert_true(draft_open(&draft, path, &error));
    fputs("new", draft.stream);
    assert_true(draft_commit(&draft, &error));
    assert_holds("new");
}

TEST(a_file_over_the_limit_is_refused)
{
    struct file_view view;
    assert_true(file_replace(path, "12345", 5, &error));
    assert_false(file_view_open(&view, path, 4, &error));
    assert_contains(error.message, "larger than the limit");
    assert_true(file_view_open(&view, path, 5, &error));
    assert_memory_equal(view.data, "12345", 5);
    file_view_close(&view);
    assert_false(file_view_open(&view, folder.path, 5, &error));
    assert_contains(error.message, "is a folder");
}

TEST(a_connection_times_out_carries_data_and_closes)
{
    uint16_t port;
    struct buffer bytes = {0};
    struct stream *server = stream_listen(&port, &error);
    struct stream *client = stream_connect("127.0.0.1", port, soon(), &error);
    assert_non_null(client);
    assert_int_equal(stream_read(server, &bytes, clock_now() + 0.01, &error), STREAM_TIMEOUT);
    assert_true(stream_write(client, "hello", 5, soon(), &error));
    stream_close(client);
    assert_int_equal(stream_read(server, &bytes, soon(), &error), STREAM_DATA);
    assert_string_equal((const char *)bytes.data, "hello");
    assert_int_equal(stream_read(server, &bytes, soon(), &error), STREAM_CLOSED);
    stream_close(server);
    buffer_free(&bytes);
}

TEST(a_write_to_a_peer_that_never_reads_times_out)
{
    uint16_t port;
    size_t size = (size_t)64 << 20;
    void *flood = memory_allocate(size, 1);
    struct stream *server = stream_listen(&port, &error);
    struct stream *client = stream_connect("127.0.0.1", port, soon(), &error);
    assert_false(stream_write(client, flood, size, clock_now() + 0.1, &error));
    assert_contains(error.message, "timed out");
    assert_false(stream_write(client, "x", 1, soon(), &error));
    stream_close(client);
    stream_close(server);
    free(flood);
}

static void collect(void *context, bool is_stderr, const char *data, size_t size)
{
    buffer_append((struct buffer *)context + is_stderr, data, size);
}

TEST(all_of_a_childs_output_comes_before_its_exit)
{
    struct buffer outputs[2] = {{0}};
    const char *command[] = {"sh", "-c", "head -c 300000 /dev/zero; echo oops >&2; exit 3", NULL};
    struct child_options options = {.arguments = command, .output = collect, .context = outputs};
    struct child *child = child_start(&options, &error);
    struct child_exit outcome;
    assert_true(child_wait(child, soon(), &outcome));
    assert_int_equal(outcome.status, 3);
    assert_int_equal(outputs[0].size, 300000);
    assert_string_equal((const char *)outputs[1].data, "oops\n");
    child_destroy(child, 0);
    buffer_free(&outputs[0]);
    buffer_free(&outputs[1]);
}

TEST(a_child_that_ignores_the_request_to_end_is_killed)
{
    struct buffer outputs[2] = {{0}};
    const char *command[] = {"sh", "-c", "trap '' TERM; echo; sleep 600", NULL};
    struct child_options options = {.arguments = command, .output = collect, .context = outputs};
    struct child *child = child_start(&options, &error);
    double deadline = soon();
    while (outputs[0].size == 0 && clock_now() < deadline) {
        clock_wait_for_event(deadline);
    }
    child_destroy(child, 0.05);
    assert_true(clock_now() < deadline);
    buffer_free(&outputs[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_draft_shows_only_once_committed, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_file_over_the_limit_is_refused, set_up, tear_down),
        cmocka_unit_test(a_connection_times_out_carries_data_and_closes),
        cmocka_unit_test(a_write_to_a_peer_that_never_reads_times_out),
        cmocka_unit_test(all_of_a_childs_output_comes_before_its_exit),
        cmocka_unit_test(a_child_that_ignores_the_request_to_end_is_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
