# Prints 6 s of tones and noise as 16-bit little-endian stereo. Needs LC_ALL=C.

BEGIN {
    for (i = 0; i < 2 * 6 * 44100; i++) {
        noise = (noise * 75 + 74) % 65537
        t = int(i / 2)
        pitch = 20 + int(t / 11025) % 7 * 3 + i % 2
        sample = int(9000 * sin(t / pitch) + 4000 * sin(t / 3.1) * sin(t / 5000) + noise % 600)
        sample = (sample + 65536) % 65536
        printf "%c%c", sample % 256, int(sample / 256)
    }
}
