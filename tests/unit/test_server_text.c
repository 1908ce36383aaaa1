/* The text that passes to and from debug servers. */
#include "unit/unit.h"

#include "transport/gdb_packet.h"
#include "transport/server_address.h"

static enum gdb_token first_token(const char *text, const char *expected_payload)
{
    struct buffer input = {0};
    struct buffer payload = {0};
    buffer_printf(&input, "%s", text);
    enum gdb_token token = gdb_next_token(&input, &payload);
    if (token == GDB_PACKET) {
        assert_string_equal((const char *)payload.data, expected_payload);
    }
    buffer_free(&input);
    buffer_free(&payload);
    return token;
}

TEST(packets_are_unpacked_or_refused)
{
    assert_int_equal(first_token("+$0* #7a", "0000"), GDB_PACKET);
    assert_int_equal(first_token("$}]#da", "}"), GDB_PACKET);
    assert_int_equal(first_token("$#00", ""), GDB_PACKET);
    assert_int_equal(first_token("$OK#9", ""), GDB_INCOMPLETE);
    assert_int_equal(first_token("$OK#9b", ""), GDB_DAMAGED);
    assert_int_equal(first_token("$* #4a", ""), GDB_DAMAGED);
    assert_int_equal(first_token("-$OK#9a", ""), GDB_REFUSAL);
}

TEST(registers_are_numbered_in_order_unless_they_say)
{
    struct gdb_description walk = {.at = "<target><xi:include href=\"core.xml\"/>"
                                         "<reg name='xpsr' bitsize='32' regnum='25'/>"
                                         "<registers/><reg bitsize=\"32\" name=\"psp\"/></target>"};
    char name[16];
    assert_int_equal(gdb_next_element(&walk, name, sizeof name), GDB_INCLUDE);
    assert_string_equal(name, "core.xml");
    assert_int_equal(gdb_next_element(&walk, name, sizeof name), GDB_REGISTER);
    assert_int_equal(gdb_next_element(&walk, name, sizeof name), GDB_REGISTER);
    assert_string_equal(name, "psp");
    assert_int_equal(walk.next_number - 1, 26);
    assert_int_equal(gdb_next_element(&walk, name, sizeof name), GDB_NO_MORE);
}

static void assert_address(const char *text, const char *host, uint16_t port)
{
    struct server_address address;
    struct error error;
    assert_true(server_address_parse(text, 9, &address, &error));
    assert_string_equal(address.host, host);
    assert_int_equal(address.port, port);
}

TEST(either_half_of_an_address_may_be_left_out)
{
    assert_address("", "127.0.0.1", 9);
    assert_address("2331", "127.0.0.1", 2331);
    assert_address(":2331", "127.0.0.1", 2331);
    assert_address("bench", "bench", 9);
    assert_address("127.0.0.2:1", "127.0.0.2", 1);
    assert_address("[::1]:65535", "::1", 65535);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packets_are_unpacked_or_refused),
        cmocka_unit_test(registers_are_numbered_in_order_unless_they_say),
        cmocka_unit_test(either_half_of_an_address_may_be_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
