# shellcheck shell=sh
# The jobs for the codecs that get-codecs.sh fetches.

codecs=$top_builddir/codecs
# shellcheck disable=SC2034 # for the scripts that source this
codec_jobs='x264_fast x264_slow jpeg_encode jpeg_progressive jpeg_decode'

# run_codec FOLDER JOB OUTPUT: runs JOB under the emulator in FOLDER.
run_codec() (
    folder=$1 job=$2 output=$3
    video="--quiet --no-progress --threads 1 --muxer raw"
    # shellcheck disable=SC2086 # $video is a list
    case $job in
    x264_fast) set -- x264 $video --preset veryfast -o "$output" video.y4m ;;
    x264_slow) set -- x264 $video --preset slow -o "$output" video.y4m ;;
    jpeg_encode) set -- cjpeg -quality 90 -outfile "$output" picture.ppm ;;
    jpeg_progressive) set -- cjpeg -progressive -outfile "$output" picture.ppm ;;
    jpeg_decode) set -- djpeg -outfile "$output" picture.jpg ;;
    esac
    program=$1
    shift
    cd "$codecs" &&
        "$folder/qemu-aarch64" -L "$codecs/root" "root/usr/bin/$program" "$@"
)

# The decoder's input is what stock's encoder writes.
prepare_codecs() {
    [ -s "$codecs/picture.jpg" ] ||
        run_codec "$QEMU_STOCK" jpeg_encode "$codecs/picture.jpg"
}
