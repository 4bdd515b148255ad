# Programs that the tests here run. They print no TAP of their own.
check_PROGRAMS += tests/hexagon/gdb-client

TESTS += tests/hexagon/guests.test
TESTS += tests/hexagon/state.test
TESTS += tests/hexagon/upstream.test
