# Draws inputs for the codecs: drifting waves, a moving checkered block and some
# noise. `format` is y4m or ppm. Needs LC_ALL=C.

function plane(width, height, frame, tint,    x, y) {
    for (y = 0; y < height; y++) {
        for (x = 0; x < width; x++) {
            printf "%c", sample(x, y, frame, tint)
        }
    }
}

function sample(x, y, frame, tint,    value, u) {
    noise = (noise * 75 + 74) % 65537
    value = 128 + 50 * sin((x + 1.5 * frame) / (17 + tint)) * cos((y - frame) / 11)
    u = x - 3 * frame
    if (u > 20 && u < 140 && y > 40 && y < 130) {
        value += (int(u / 9) + int(y / 7)) % 2 ? 45 : -45
    }
    return int(value + noise % 9)
}

BEGIN {
    if (format == "y4m") {
        print "YUV4MPEG2 W352 H288 F25:1 Ip A1:1 C420jpeg"
        for (frame = 0; frame < 30; frame++) {
            print "FRAME"
            plane(352, 288, frame, 0)
            plane(176, 144, frame, 5)
            plane(176, 144, frame, 9)
        }
    } else {
        print "P6\n2048 1536\n255"
        for (pixel = 0; pixel < 2048 * 1536; pixel++) {
            for (tint = 0; tint < 3; tint++) {
                printf "%c", sample(pixel % 2048, int(pixel / 2048), 0, 4 * tint)
            }
        }
    }
}
