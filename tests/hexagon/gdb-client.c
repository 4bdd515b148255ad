/* Usage: gdb-client SOCKET PACKET... Prints a gdb stub's reply to each. */
#include <gio/gio.h>
#include <stdio.h>

#define CONNECT_TRIES 1000

static GSocketConnection *connect_when_ready(const char *path)
{
    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_autoptr(GSocketAddress) address = g_unix_socket_address_new(path);
    GSocketConnection *connection = NULL;

    for (unsigned i = 0; !connection && i < CONNECT_TRIES; i++) {
        g_usleep(G_USEC_PER_SEC / 100);
        connection = g_socket_client_connect(
            client, G_SOCKET_CONNECTABLE(address), NULL, NULL);
    }
    return connection;
}

static char *exchange(GOutputStream *out, GDataInputStream *in,
                      const char *packet)
{
    guint8 sum = 0;

    for (const char *c = packet; *c; c++) {
        sum += *c;
    }
    g_output_stream_printf(out, NULL, NULL, NULL, "+$%s#%02x", packet, sum);
    g_free(g_data_input_stream_read_upto(in, "$", 1, NULL, NULL, NULL));
    g_data_input_stream_read_byte(in, NULL, NULL);
    return g_data_input_stream_read_upto(in, "#", 1, NULL, NULL, NULL);
}

int main(int argc, char **argv)
{
    g_autoptr(GSocketConnection) connection =
        argc > 1 ? connect_when_ready(argv[1]) : NULL;
    if (!connection) {
        return EXIT_FAILURE;
    }
    GIOStream *stream = G_IO_STREAM(connection);
    g_autoptr(GDataInputStream) in =
        g_data_input_stream_new(g_io_stream_get_input_stream(stream));

    for (int i = 2; i < argc; i++) {
        g_autofree char *reply =
            exchange(g_io_stream_get_output_stream(stream), in, argv[i]);
        if (!reply) {
            return EXIT_FAILURE;
        }
        puts(reply);
    }
    return EXIT_SUCCESS;
}
