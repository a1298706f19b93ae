#!/usr/bin/env bats
load helpers

# film NAME: small footage of a signature from testdata.
film() {
    pensynth -j 1 --seed 2 --size 320x240 --scale 3.5 --grey "$TESTDATA/$1.pen"
}

setup_file() {
    export CLIP=$BATS_FILE_TMPDIR/clip.y4m BLANK=$BATS_FILE_TMPDIR/blank.y4m
    film ada-1 >"$CLIP"
    penscan --end 0.2 --crop 0,0,64,48 "$CLIP" >"$BLANK"
}

teardown() {
    [[ ! -s sshd.pid ]] || kill "$(cat sshd.pid)"
}

outcomes() {
    tail -n +2 out/summary.tsv | cut -f 2 | xargs
}

@test "any name works, a bad clip stops nothing, and a second run does only what is left" {
    name=$'-a b/=it\'s {} $(x) "*"\t\n'
    mkdir -p -- "{in}/${name%/*}"
    cp "$CLIP" "{in}/$name.Y4M"
    cp "$BLANK" "{in}/twin.y4m"
    echo text >"{in}/twin.mp4"
    touch "{in}/notes.txt"
    run -2 penbatch "{in}" out
    [ "$(outcomes)" = "ok failed unusable" ]
    diff <(grep -v '^#id' "out/$name.pen") <(penscan "$CLIP" | pentrack | penink | pensegment | grep -v '^#id')
    [[ -s out/$name.png && -s out/twin.y4m.pen && ! -e out/twin.mp4.pen ]]

    touch before
    cp "$BLANK" "{in}/twin.mp4"
    run -3 penbatch "{in}" out
    [ "$(find out -name '*.pen' -newer before)" = out/twin.mp4.pen ]
}

@test "a changed clip or option is done again, and a failure leaves no old result" {
    mkdir in
    cp "$CLIP" in/a.y4m
    penbatch --picture none in out
    penbatch --picture svg --scan '--end 9' in out
    [ -s out/a.svg ]
    truncate -s -99 in/a.y4m
    run -2 penbatch --picture svg --scan '--end 9' in out
    [ "$(ls out)" = summary.tsv ]
}

@test "shards add up to the whole, and a folder of other results is refused" {
    mkdir in other
    for i in 1 2 3; do cp "$BLANK" "in/$i.y4m"; done
    run -3 penbatch --shard 1/2 in out
    [ "$(outcomes)" = "unusable pending unusable" ]
    run -3 penbatch --shard 2/2 in out
    [ "$(outcomes)" = "unusable unusable unusable" ]
    touch other/1.pen
    refused "not from penbatch" penbatch in other
}

@test "a kill leaves only whole results, and the next run finishes" {
    mkdir in
    for i in 1 2 3 4; do cp "$CLIP" "in/$i.y4m"; done
    setsid penbatch -j 1 --picture none in out 3>&- &
    until [[ -e out/1.pen ]]; do
        kill -0 $!
        sleep 0.02
    done
    kill -KILL -- -$!
    [ ! -e out/4.pen ]
    [ "$(tail -qn 1 out/*.pen | uniq)" = "#end" ]
    penbatch --picture none in out
    [ "$(outcomes)" = "ok ok ok ok" ]
    [ "$(tail -qn 1 out/*.pen | xargs)" = "#end #end #end #end" ]
}

# A server on loopback with keys of its own, whose logins start in the folder remote.
start_sshd() {
    local port
    [[ $EUID -ne 0 ]] || mkdir -p /run/sshd
    mkdir remote
    ssh-keygen -q -t ed25519 -N '' -f host_key
    ssh-keygen -q -t ed25519 -N '' -f user_key
    cat >sshd_config <<END
ListenAddress 127.0.0.1
HostKey $PWD/host_key
AuthorizedKeysFile $PWD/user_key.pub
PidFile $PWD/sshd.pid
AuthenticationMethods publickey
StrictModes no
ForceCommand cd $PWD/remote && echo "\$SSH_ORIGINAL_COMMAND" >>log && HOME=\$PWD sh -c "\$SSH_ORIGINAL_COMMAND"
END
    for port in $(shuf -i 20000-30000 -n 5); do
        /usr/sbin/sshd -D -f sshd_config -p "$port" -E "$PWD/sshd.log" 3>&- &
        while [[ ! -s sshd.pid ]] && kill -0 $!; do sleep 0.02; done
        [[ ! -s sshd.pid ]] || break
    done
    echo "[127.0.0.1]:$port $(cat host_key.pub)" >known_hosts
    printf '%s\n' "Port $port" "IdentityFile $PWD/user_key" "IdentityAgent none" "UserKnownHostsFile $PWD/known_hosts" \
        "BatchMode yes" "KexAlgorithms curve25519-sha256" >ssh_config
    [[ -s sshd.pid ]]
}

@test "clips travel to another machine and their results come back" {
    [[ -x /usr/sbin/sshd || -n ${CI:-} ]] || skip 'openssh-server is not installed'
    start_sshd
    export HOME=$PWD
    mkdir in
    cp "$CLIP" "in/it's one.y4m"
    cp "$BLANK" in/two.y4m
    run -3 penbatch -j 2 --sshlogin "ssh -F $PWD/ssh_config 127.0.0.1" in out
    [ "$(outcomes)" = "ok unusable" ]
    [ "$(grep -c 'rsync --server --sender' remote/log)" -eq 2 ]
    [ "$(find remote -type f -name video -o -name pen)" = "" ]
    run -3 penbatch --sshlogin : in here
    diff -r -x .penbatch out here
}

@test "a tree of signing videos goes through penbatch and sigeval" {
    mkdir -p in/{ada,ben}/{genuine,forgery}
    for writer in ada ben; do
        for i in 1 2 3 4; do film "$writer-$i" >"in/$writer/genuine/$i.y4m"; done
        film "forged-$writer-1" >"in/$writer/forgery/1.y4m"
    done
    cp "$BLANK" in/ada/genuine/5.y4m
    run -3 penbatch --picture none in out
    awk -F '\t' -v OFS='\t' 'NR > 1 && $3 { split($3, part, "/"); print $3, part[2], part[3] }' \
        out/summary.tsv >out/manifest.tsv
    sigeval --references 3 out/manifest.tsv >report
    [ "$(grep -E '^(writers|genuine|forgery|unusable)\s' report | cut -f 2 | xargs)" = "2 3 2 1" ]
    holds "$(awk '$1 == "eer" { print $2 }' report) < 50"
}
