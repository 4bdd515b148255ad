# Programs that the tests here run. They print no TAP of their own.
check_PROGRAMS += tests/hexagon/gdb-client
check_PROGRAMS += tests/hexagon/packets
tests_hexagon_packets_LDADD = $(tinsel_LDADD)

TESTS += tests/hexagon/guests.test
TESTS += tests/hexagon/packets.test
TESTS += tests/hexagon/state.test
TESTS += tests/hexagon/upstream.test
LONG_TESTS += tests/hexagon/packets-long.test
