# shellcheck shell=sh
# The jobs for the codecs that get-codecs.sh fetches.

codecs=$top_builddir/codecs
# shellcheck disable=SC2034 # for the scripts that source this
codec_jobs='x264_fast x264_slow jpeg_encode jpeg_progressive jpeg_decode
    webp_encode webp_decode vp9_encode vp9_decode'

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
    webp_encode) set -- cwebp -quiet -o "$output" picture.ppm ;;
    webp_decode) set -- dwebp -quiet -ppm -o "$output" picture.webp ;;
    vp9_encode)
        set -- vpxenc --quiet --codec=vp9 --good --cpu-used=4 --passes=1 \
            --threads=1 --target-bitrate=1000 --ivf -o "$output" video.y4m
        ;;
    vp9_decode) set -- vpxdec --i420 --threads=1 -o "$output" video.ivf ;;
    esac
    program=$1
    shift
    cd "$codecs" &&
        "$folder/qemu-aarch64" -L "$codecs/root" "root/usr/bin/$program" "$@"
)

# The decoders' inputs are what the encoders write under stock.
prepare_codecs() {
    for input in jpeg:picture.jpg webp:picture.webp vp9:video.ivf; do
        if [ ! -f "$codecs/${input#*:}" ]; then
            run_codec "$QEMU_STOCK" "${input%:*}_encode" "$codecs/input.new" &&
                mv "$codecs/input.new" "$codecs/${input#*:}"
        fi
    done
}
