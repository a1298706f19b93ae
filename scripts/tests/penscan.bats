#!/usr/bin/env bats
load helpers

# make_clip FILE [OUTPUT OPTION...]: twenty moving frames at 25 a second.
make_clip() {
    ffmpeg -v error -f lavfi -i testsrc2=s=96x64:r=25:d=0.8 "${@:2}" "$1"
}

setup_file() {
    export CLIP=$BATS_FILE_TMPDIR/clip.mp4
    make_clip "$CLIP" -g 5 -movflags faststart
}

frame_times() {
    grep -ao 'FRAME XT=[0-9.]*' | cut -d = -f 2
}

frame_count() {
    frame_times | wc -l
}

# pixels FILE [OUTPUT OPTION...]: a digest of the frames as ffmpeg decodes them.
pixels() {
    ffmpeg -v error -i "$1" "${@:2}" -vsync passthrough -f rawvideo - | md5sum
}

# alike A B DECIBELS: the videos agree that well.
alike() {
    holds "$(ffmpeg -i "$1" -i "$2" -lavfi '[0]scale=out_range=tv[a];[a][1]psnr' -f null - 2>&1 | sed -n 's/.*PSNR y:\([^ ]*\).*/\1/p' |
        sed s/inf/99/) > $3"
}

# fails_after_frames FILE: some frames come, then one line, status 2 and no end mark.
fails_after_frames() {
    local status=0
    penscan "$1" >frames 2>message || status=$?
    echo "$1: $status $(cat message)"
    [[ $status -eq 2 && $(wc -l <message) -eq 1 && $(frame_count <frames) -gt 0 ]]
    refused "cut short" penscan frames
}

@test "a file, a pipe and Y4M give ffmpeg's pixels and the same stream" {
    penscan "$CLIP" >direct
    [ "$(pixels direct)" = "$(pixels "$CLIP")" ]
    [ "$(frame_times <direct | sed -n '1p;$p' | xargs)" = "0.000000 0.760000" ]
    penscan direct | cmp - direct
    penscan --name clip < <(cat "$CLIP") | cmp - direct
    ffmpeg -v error -i "$CLIP" -f yuv4mpegpipe - | gzip | penscan --name clip - | cmp - direct
}

@test "large frames reach a slow reader intact" {
    penscan --scale 9 "$CLIP" >direct
    penscan --scale 9 "$CLIP" | { sleep 0.2 && cmp - direct; }
}

@test "ffmpeg reads a stream with a long name, and the whole name reaches the record" {
    name="50% of Ада's: $(printf 'long name %.0s' {1..18})end"
    cp "$CLIP" "$name.mp4"
    penscan "$name.mp4" | penscan --rotate 0 >frames
    [ "$(pixels frames)" = "$(pixels "$CLIP")" ]
    pentrack frames 2>/dev/null | grep -Fx "#id $name"
}

@test "HEVC, VP9 and AV1 of 10 bits, MJPEG, RGB and odd sizes are read" {
    make_clip truth.y4m
    make_clip hevc.mp4 -c:v libx265 -x265-params log-level=none:qp=4 -preset ultrafast -pix_fmt yuv420p10le
    make_clip vp9.webm -lossless 1 -deadline realtime -pix_fmt yuv420p10le
    make_clip av1.mkv -c:v libaom-av1 -crf 2 -cpu-used 8 -usage realtime -pix_fmt yuv420p10le
    make_clip mjpeg.avi -c:v mjpeg -q 1 -pix_fmt yuvj422p
    make_clip rgb.mov -c:v qtrle
    for file in hevc.mp4 vp9.webm av1.mkv mjpeg.avi rgb.mov; do
        penscan "$file" >frames
        [ "$(frame_count <frames)" -eq 20 ]
        alike frames truth.y4m 35
    done
    make_clip odd.mkv -s 19x21 -c:v ffv1
    [ "$(penscan odd.mkv | pixels -)" = "$(pixels odd.mkv)" ]
}

# set_matrix A B C D: writes turned.mp4, the clip with that display matrix in its track header.
set_matrix() {
    local -A words=([0]='\0\0\0\0' [1]='\0\01\0\0' [-1]='\0377\0377\0\0')
    cp "$CLIP" turned.mp4
    printf %b "${words[$1]}${words[$2]}${words[0]}${words[$3]}${words[$4]}" |
        dd of=turned.mp4 bs=1 conv=notrunc status=none seek=$(($(grep -abom 1 tkhd "$CLIP" | cut -d : -f 1) + 44))
}

@test "every rotation and mirroring in the metadata is applied" {
    for case in '0 1 -1 0 transpose=clock' '-1 0 0 -1 hflip,vflip' '0 -1 1 0 transpose=cclock' '-1 0 0 1 hflip' \
        '1 0 0 -1 vflip' '0 1 1 0 transpose=cclock_flip' '0 -1 -1 0 transpose=clock_flip'; do
        read -r a b c d filter <<<"$case"
        set_matrix "$a" "$b" "$c" "$d"
        [ "$(penscan turned.mp4 | pixels -)" = "$(pixels "$CLIP" -vf "$filter")" ]
    done
}

@test "mirror, rotate, crop, grey and scale apply in that order" {
    [ "$(penscan --crop 3,5,21,30 --rotate 90 --mirror --grey "$CLIP" | pixels -)" = \
        "$(pixels "$CLIP" -vf extractplanes=y,hflip,transpose=clock,crop=21:30:3:5)" ]
    penscan --scale 0.5 "$CLIP" >half
    ffmpeg -v error -i "$CLIP" -vf scale=48:32:flags=area truth.y4m
    alike half truth.y4m 45
    penscan --grey --size 7,5 "$CLIP" | head -n 1 | grep 'W7 H5 .*Cmono'
}

@test "a variable rate keeps its frames and times" {
    make_clip uneven.mp4 -vf 'settb=1/1000,setpts=500+N*N*4+N*10' -vsync passthrough -enc_time_base 1:1000
    diff <(penscan uneven.mp4 | frame_times) <(seq 0 19 | awk '{ printf "%.6f\n", ($1 * $1 * 4 + $1 * 10) / 1000 }')
}

@test "a time range starts at 0, with or without a seek" {
    make_clip slow.mp4 -vf setpts=10*PTS -r 2.5 -g 3
    penscan --start 5.2 --end 6.4 slow.mp4 >part
    [ "$(frame_times <part | xargs)" = "0.000000 0.400000 0.800000" ]
    penscan slow.mp4 | penscan --start 5.2 --end 6.4 | cmp - part
    refused "no frame lies in the time range" penscan --start 60 slow.mp4
}

@test "--fps and --times replace the times" {
    [ "$(penscan --fps 100 "$CLIP" | frame_times | tail -n 1)" = 0.190000 ]
    { printf '# seconds\r\n\r\n' && seq -f $'%g\r' 5 0.5 14.5; } >list
    [ "$(penscan --times list "$CLIP" | frame_times | tail -n 1)" = 9.500000 ]
    refused "end after 3 frames" penscan --times <(seq 3) "$CLIP"
    refused "no later" penscan --times <(seq 20 -1 1) "$CLIP"
    refused "'0,04' is not a time" penscan --times <(printf '0\n0,04\n') "$CLIP"
}

@test "copies that pad the rate are left out, and a still scene is not" {
    make_clip padded.mp4 -r 100 -crf 10
    penscan padded.mp4 | frame_times | awk 'NR > 20 && $1 - last < 0.039 { exit 1 } { last = $1 } END { exit NR < 20 }'
    [ "$(penscan --keep-repeats padded.mp4 | frame_count)" -eq 80 ]
    make_clip still.y4m -vf tpad=stop=20:stop_mode=clone
    [ "$(penscan still.y4m | frame_count)" -eq 40 ]
}

@test "interlaced video becomes its fields at double rate" {
    for order in top bottom; do
        ffmpeg -v error -y -f lavfi -i 'nullsrc=s=32x32:r=50:d=0.2,geq=20+N*20:128:128' \
            -vf "tinterlace=interleave_$order" -flags +ildct -c:v libx264 -qp 1 woven.mp4
        penscan --grey woven.mp4 >fields
        [ "$(frame_times <fields | sed -n '2p;$p' | xargs)" = "0.020000 0.180000" ]
        [ "$(ffmpeg -v error -i fields -vf crop=1:1:9:9 -f rawvideo - | od -An -tu1 | xargs)" = "$(seq -s ' ' 20 20 200)" ]
    done
    [ "$(penscan --fields none woven.mp4 | frame_count)" -eq 5 ]
}

@test "DV, a streamed AVI and a trimmed file are whole" {
    make_clip tape.dv -t 0.08 -target pal-dv
    make_clip - -f avi >streamed.avi
    ffmpeg -v error -ss 0.3 -i "$CLIP" -c copy trimmed.mp4
    for file in tape.dv streamed.avi trimmed.mp4; do
        [ "$(penscan "$file" | tail -c 11)" = "FRAME XEND" ]
    done
}

@test "a change of size and a restarted clock give one stream" {
    make_clip first.ts -c:v libx264 -qp 4
    make_clip second.ts -c:v libx264 -qp 4 -s 192x128
    make_clip third.ts -c:v libx264 -s 50x90
    cat first.ts second.ts third.ts >joined.ts
    penscan joined.ts >frames
    [ "$(frame_times <frames | sed -n '21p;$p' | xargs)" = "0.800000 2.360000" ]
    penscan --start 0.8 --end 1.6 frames >middle
    alike middle "$CLIP" 28
}

@test "a folder is read in natural order, in every kind of PNG" {
    mkdir pictures
    kinds=(gray rgb24 rgba gray16be rgb48be ya8 pal8)
    names=(f1 f02 F3 f9 f010 f11 f100)
    for i in "${!kinds[@]}"; do
        ffmpeg -v error -f lavfi -i "color=0x$((i + 1))0$((i + 1))0$((i + 1))0:s=8x8:d=0.04,format=rgb24" -frames 1 \
            -vf "split[a][b];[a]palettegen[p];[b][p]paletteuse" -pix_fmt "${kinds[i]}" "pictures/${names[i]}.png"
    done
    touch pictures/notes.txt pictures/._f1.png
    penscan --fps 10 pictures/ >frames
    [ "$(frame_times <frames | tail -n 1)" = 0.600000 ]
    [ "$(ffmpeg -v error -i frames -vf extractplanes=y,crop=1:1 -f rawvideo - | od -An -tu1 -w1 |
        awk '{ printf "%d", ($1 + 1) / 16 }')" = 1234567 ]
    truncate -s -20 pictures/f9.png
    fails_after_frames pictures
    grep f9.png message
}

@test "a colour PNG keeps its colours" {
    mkdir pictures
    ffmpeg -v error -f lavfi -i color=0x2040c0:s=8x8,format=rgb24 -frames 1 pictures/1.png
    read -r red green blue _ < <(penscan pictures | ffmpeg -v error -i - -pix_fmt rgb24 -f rawvideo - | od -An -tu1)
    holds "($red - 32)^2 + ($green - 64)^2 + ($blue - 192)^2 < 20"
}

@test "a file that is cut, even between two frames, gives what it has and fails" {
    make_clip whole.mkv
    make_clip whole.avi
    make_clip whole.y4m
    make_clip whole.ts
    make_clip fragments.mp4 -g 5 -movflags frag_keyframe+empty_moov
    for file in "$CLIP" whole.mkv whole.avi whole.y4m whole.ts fragments.mp4; do
        penscan "$file" >/dev/null
        head -c $(($(wc -c <"$file") * 3 / 4 + 1)) "$file" >part
        fails_after_frames part
    done
    for file in "$CLIP" whole.mkv whole.avi; do
        head -c "$(ffprobe -v error -show_entries packet=pos -of csv=p=0 "$file" | sed -n 12p)" "$file" >part
        fails_after_frames part
    done
}

@test "damage in the middle fails" {
    cp "$CLIP" damaged.mp4
    dd if=/dev/zero of=damaged.mp4 bs=1 count=600 seek=$(($(wc -c <"$CLIP") / 2)) conv=notrunc status=none
    fails_after_frames damaged.mp4
    make_clip raw.h264
    truncate -s -100 raw.h264
    fails_after_frames raw.h264
}

@test "wrong input gets one line" {
    mkdir empty
    ffmpeg -v error -f lavfi -i sine=d=0.1 sound.m4a
    refused "is empty" penscan </dev/null
    refused "not a video" penscan "$TESTDATA/ada-1.pen"
    refused "no video" penscan sound.m4a
    refused "no PNG files" penscan empty
    refused "cannot open" penscan missing.mp4
    refused "not a camera" penscan /dev/null
    refused "not a camera" penscan --exposure 5 "$CLIP"
    refused "leaves the 96x64 picture" penscan --crop 90,0,10,10 "$CLIP"
    refused "not after" penscan --start 2 --end 1 "$CLIP"
}

@test "a playlist opens nothing, and an address is only a file name" {
    make_clip part.ts
    printf '#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nfile:%s\n#EXT-X-ENDLIST\n' "$PWD/part.ts" >list.m3u8
    printf 'ffconcat version 1.0\nfile part.ts\n' >list.ffconcat
    for list in list.m3u8 list.ffconcat; do
        ffprobe -v error "$list"
        refused "playlist" penscan "$list"
    done
    refused "cannot open" penscan file:part.ts
}

@test "a reader that has had enough is no failure, and a full disk is" {
    set -o pipefail
    penscan --scale 8 "$CLIP" | head -c 100 >/dev/null
    run -2 bash -c "penscan '$CLIP' >/dev/full"
    [[ $output == *"No space"* ]]
}

@test "Ctrl-C on a file leaves no end mark" {
    run -130 bash -c "timeout --preserve-status -s INT 1 penscan --realtime --fps 1 '$CLIP' >frames"
    [ "$(tail -c 11 frames)" != "FRAME XEND" ]
}
