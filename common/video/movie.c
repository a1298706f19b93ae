/* Video files, through FFmpeg's libraries. They get the bytes from us and may open nothing themselves, so
 * a playlist or a reference inside a file leads nowhere. */
#include "video/source.h"

#include <errno.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/display.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "video/convert.h"

enum { IO_SIZE = 1 << 16, MAX_THREADS = 16, AVI_UNKNOWN_LENGTH = 1 << 30 };

typedef struct {
    pp_source source;
    pp_input *input;
    int descriptor;
    int64_t position, size; /* of a regular file */
    AVIOContext *io;
    AVFormatContext *container;
    AVStream *stream;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *decoded;
    pp_converter converter;
    pp_orientation orientation;
    long frame_count;
    int64_t last_tick; /* where the latest packet ends, in the stream's time base */
    bool drained, cut, damaged;
    atomic_bool concealed; /* set by the decoder's threads */
} movie_source;

static _Thread_local movie_source *demuxing;

/* Some demuxers, and decoders that run in threads, report damage only in the log and then carry on. */
static void on_log(void *sender, int level, const char *format, va_list arguments)
{
    (void)arguments;
    if (demuxing && sender == demuxing->container && level <= AV_LOG_ERROR)
        demuxing->cut = true;
    if (sender && *(const AVClass **)sender == avcodec_get_class() &&
        av_strstart(format, "concealing", NULL)) {
        movie_source *movie = ((AVCodecContext *)sender)->opaque;
        if (movie)
            movie->concealed = true;
    }
}

static int read_bytes(void *context, uint8_t *bytes, int size)
{
    movie_source *movie = context;
    pp_error unused;
    ssize_t count = movie->descriptor >= 0 ? pread(movie->descriptor, bytes, (size_t)size, movie->position)
                                           : pp_input_read(movie->input, bytes, (size_t)size, &unused);
    movie->position += PP_MAX(count, 0);
    movie->damaged |= count < 0;
    return count > 0 ? (int)count : count == 0 ? AVERROR_EOF : AVERROR(EIO);
}

static int64_t seek_bytes(void *context, int64_t offset, int whence)
{
    movie_source *movie = context;
    if (whence & AVSEEK_SIZE)
        return movie->size;
    return whence == SEEK_SET && offset >= 0 ? movie->position = offset : AVERROR(EINVAL);
}

static bool is_kind(const movie_source *movie, const char *name)
{
    return av_match_name(name, movie->container->iformat->name);
}

static pp_orientation orientation_of(const void *display_matrix)
{
    int32_t matrix[9];
    memcpy(matrix, display_matrix, sizeof matrix);
    bool mirror = (double)matrix[0] * matrix[4] < (double)matrix[1] * matrix[3];
    av_display_matrix_flip(matrix, mirror, false);
    double clockwise = -av_display_rotation_get(matrix);
    pp_orientation turn = {false, isnan(clockwise) ? 0 : (int)lround(clockwise / 90)};
    return pp_orientation_then(turn, (pp_orientation){mirror, 0});
}

static const void *display_matrix_of(const AVStream *stream)
{
#if LIBAVCODEC_VERSION_MAJOR >= 61
    const AVPacketSideData *data = av_packet_side_data_get(
        stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return data ? data->data : NULL;
#else
    return av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
}

static char first_field_of(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    bool interlaced = frame->flags & AV_FRAME_FLAG_INTERLACED,
         top = frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    bool interlaced = frame->interlaced_frame, top = frame->top_field_first;
#endif
    return !interlaced ? 0 : top ? 't' : 'b';
}

/* A cut between two packets leaves no error, but the header still tells what should be there. */
static bool ends_early(const movie_source *movie)
{
    int count = avformat_index_get_entries_count(movie->stream);
    const AVIndexEntry *last = avformat_index_get_entry(movie->stream, count - 1);
    int64_t size = movie->descriptor >= 0 ? movie->size : movie->position;
    if (is_kind(movie, "avi"))
        return movie->stream->nb_frames < AVI_UNKNOWN_LENGTH &&
               movie->last_tick < movie->stream->nb_frames - 1;
    if (is_kind(movie, "mpegts"))
        return size % 188 && size % 192 && size % 204;
    return last && last->pos + last->size > size;
}

static void feed_decoder(movie_source *movie)
{
    AVPacket *packet = movie->packet;
    demuxing = movie;
    int status = av_read_frame(movie->container, packet);
    demuxing = NULL;
    if (status < 0) {
        movie->cut |= status != AVERROR_EOF || ends_early(movie);
        movie->drained = true;
        avcodec_send_packet(movie->decoder, NULL);
    } else if (packet->stream_index == movie->stream->index && packet->size) {
        movie->last_tick = av_sat_add64(packet->dts, packet->duration);
        /* In a transport stream the flag also marks a harmless join, so there the decoder judges. */
        movie->cut |= packet->flags & AV_PKT_FLAG_CORRUPT && !is_kind(movie, "mpegts");
        movie->damaged |= avcodec_send_packet(movie->decoder, packet) < 0;
    }
    av_packet_unref(packet);
}

static pp_next finish(const movie_source *movie, pp_error *error)
{
    const char *name = pp_input_name(movie->input);
    if (!movie->frame_count && movie->descriptor < 0 && is_kind(movie, "mov"))
        return pp_fail_next(error, "%s: this video cannot be read from a pipe; give the file's name", name);
    if (movie->cut || movie->damaged || movie->concealed)
        return pp_fail_next(error, "%s: the video is %s, and %ld frames could be read; get a whole copy",
                            name, movie->cut ? "cut short or damaged" : "damaged", movie->frame_count);
    return PP_END;
}

static pp_next read_movie(pp_source *source, pp_picture *picture, pp_error *error)
{
    movie_source *movie = (movie_source *)source;
    AVFrame *decoded = movie->decoded;
    for (int status, failures = 0; (status = avcodec_receive_frame(movie->decoder, decoded)) < 0;) {
        if (status == AVERROR(ENOMEM))
            return pp_fail_next(error, "%s: out of memory; try -j 1", pp_input_name(movie->input));
        if (status == AVERROR_EOF || (movie->drained && failures++ > MAX_THREADS))
            return finish(movie, error);
        movie->damaged |= status != AVERROR(EAGAIN);
        if (!movie->drained)
            feed_decoder(movie);
    }
    movie->damaged |= decoded->decode_error_flags || decoded->flags & AV_FRAME_FLAG_CORRUPT;
    if (!pp_convert_decoded(&movie->converter, decoded, &picture->frame, &source->full_range, error))
        return pp_fail_next(error, "%s: %s", pp_input_name(movie->input), error->message);
    const AVFrameSideData *matrix = av_frame_get_side_data(decoded, AV_FRAME_DATA_DISPLAYMATRIX);
    if (matrix)
        movie->orientation = orientation_of(matrix->data);
    picture->orientation = movie->orientation;
    picture->first_field = first_field_of(decoded);
    int64_t tick = decoded->best_effort_timestamp;
    picture->frame.time = tick == AV_NOPTS_VALUE ? NAN : (double)tick * av_q2d(movie->stream->time_base);
    movie->frame_count++;
    return PP_ITEM;
}

/* Only where the index is exact; elsewhere the frames before are decoded and dropped. */
static void skip_to(pp_source *source, double time)
{
    movie_source *movie = (movie_source *)source;
    double tick = time / av_q2d(movie->stream->time_base);
    if (movie->descriptor >= 0 && !movie->drained && is_kind(movie, "mov,matroska") && fabs(tick) < 1e18 &&
        av_seek_frame(movie->container, movie->stream->index, (int64_t)tick, AVSEEK_FLAG_BACKWARD) >= 0)
        avcodec_flush_buffers(movie->decoder);
}

static void close_movie(pp_source *source)
{
    movie_source *movie = (movie_source *)source;
    pp_converter_free(&movie->converter);
    av_frame_free(&movie->decoded);
    av_packet_free(&movie->packet);
    avcodec_free_context(&movie->decoder);
    avformat_close_input(&movie->container);
    if (movie->io)
        av_free(movie->io->buffer);
    avio_context_free(&movie->io);
    if (movie->descriptor >= 0)
        close(movie->descriptor);
    pp_input_close(movie->input);
    free(movie);
}

static bool open_container(movie_source *movie, pp_error *error)
{
    struct stat status;
    if (movie->descriptor >= 0 && fstat(movie->descriptor, &status) == 0)
        movie->size = status.st_size;
    uint8_t *buffer = av_malloc(IO_SIZE);
    if (buffer)
        movie->io = avio_alloc_context(buffer, IO_SIZE, 0, movie, read_bytes, NULL,
                                       movie->descriptor >= 0 ? seek_bytes : NULL);
    if (!movie->io)
        av_free(buffer);
    movie->container = avformat_alloc_context();
    if (movie->container)
        movie->container->protocol_whitelist = av_strdup("none");
    if (!movie->io || !movie->container || !movie->container->protocol_whitelist)
        return pp_fail(error, "out of memory");
    movie->container->pb = movie->io;
    if (avformat_open_input(&movie->container, "", NULL, NULL) < 0)
        return pp_fail(error, "this is not a video, or it is cut short; give a whole video file, "
                              "not a playlist");

    /* Probing decodes frames a second time, and an MP4 header tells all that is needed. */
    demuxing = movie;
    if (!is_kind(movie, "mov"))
        avformat_find_stream_info(movie->container, NULL);
    demuxing = NULL;
    return true;
}

/* The largest moving picture: a file may also hold sound, a cover or a thumbnail. */
static AVStream *choose_stream(const AVFormatContext *container)
{
    AVStream *best = NULL;
    double best_area = -1;
    for (unsigned i = 0; i < container->nb_streams; i++) {
        AVStream *stream = container->streams[i];
        double area = (double)stream->codecpar->width * stream->codecpar->height;
        stream->discard = AVDISCARD_ALL;
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) && area > best_area) {
            best = stream;
            best_area = area;
        }
    }
    if (best)
        best->discard = AVDISCARD_DEFAULT;
    return best;
}

/* A browser's recording states no rate, and then the library's guess is the rate of its clock. */
static double nominal_rate(const AVStream *stream)
{
    double stated = av_q2d(stream->avg_frame_rate), guessed = av_q2d(stream->r_frame_rate);
    return stated >= 1e-3 && stated < 1000 ? stated : guessed >= 1e-3 && guessed < 1000 ? guessed : 30;
}

static bool open_decoder(movie_source *movie, pp_error *error)
{
    AVStream *stream = movie->stream = choose_stream(movie->container);
    if (!stream)
        return pp_fail(error, "this file holds no video; give one that does");
    const AVCodecParameters *stored = stream->codecpar;
    if (stored->width && !pp_check_frame_size(stored->width, stored->height, error))
        return false;
    const AVCodec *codec = avcodec_find_decoder(stored->codec_id);
    AVCodecContext *decoder = movie->decoder = avcodec_alloc_context3(codec);
    movie->packet = av_packet_alloc();
    movie->decoded = av_frame_alloc();
    if (!decoder || !movie->packet || !movie->decoded || avcodec_parameters_to_context(decoder, stored) < 0)
        return pp_fail(error, "out of memory");
    decoder->opaque = movie;
    decoder->pkt_timebase = stream->time_base;
    decoder->max_pixels = PP_MAX_FRAME_PIXELS;
    /* One more than there are processors, as a frame's thread often waits for the frame before. */
    decoder->thread_count = pp_threads() > 1 ? PP_MIN(pp_threads() + 1, MAX_THREADS) : 1;
    /* These two decoders hide damage unless asked. */
    if (stored->codec_id == AV_CODEC_ID_HEVC || stored->codec_id == AV_CODEC_ID_MJPEG)
        decoder->err_recognition |= AV_EF_EXPLODE;
    if (!codec || avcodec_open2(decoder, codec, NULL) < 0)
        return pp_fail(error, "cannot decode its %s video; convert it to H.264",
                       avcodec_get_name(stored->codec_id));

    movie->source.rate = nominal_rate(stream);
    const void *matrix = display_matrix_of(stream);
    if (matrix)
        movie->orientation = orientation_of(matrix);
    return true;
}

pp_source *pp_movie_source(pp_input *input, int descriptor, pp_error *error)
{
    movie_source *movie = pp_alloc(1, sizeof *movie, error);
    if (!movie) {
        pp_input_close(input);
        if (descriptor >= 0)
            close(descriptor);
        return NULL;
    }
    movie->source = (pp_source){.read = read_movie, .skip_to = skip_to, .close = close_movie};
    movie->input = input;
    movie->descriptor = descriptor;
    av_log_set_callback(on_log);
    if (open_container(movie, error) && open_decoder(movie, error))
        return &movie->source;
    pp_error_set(error, "%s: %s", pp_input_name(input), error->message);
    close_movie(&movie->source);
    return NULL;
}
