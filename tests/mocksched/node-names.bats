#!/usr/bin/env bats
# A job's host name, and the names that resolve for jobs and drivers.
# shellcheck disable=SC2016,SC2154
load ../support/helpers
load ../robustness/machine/machine

setup() {
    common_setup
    export RES_OPTIONS=attempts:0 # no name server is asked
    unset LD_PRELOAD
    MACHINE_NAME=$(uname -n)
}

sorted() { "$@" | sort; }

# batch SBATCH_OPTION... COMMAND: what the job prints.
batch() { sbatch -Q --wait -o out "${@:1:$#-1}" --wrap "${!#}" >/dev/null && cat out; }

@test "with no set-up, each task has its node's name" {
    unset MOCKSCHED_HOME
    prints $'node01\nnode02' sorted srun -N 2 hostname
    prints $'node03\n0: node03\n1: node03\n2: node04' batch -w 'node[03-04]' -n 3 'uname -n; srun -l -m arbitrary -w node03,node03,node04 hostname | sort'
    mocksched destroy
}

@test "programs agree on the name, and it leads to loopback and back" {
    use_site default
    cat >ask <<'END'
hostname; hostname -s; hostname -f; uname -n; echo "$HOSTNAME"
perl -MSys::Hostname -le '%ENV = (); print hostname'
python3 -c 'import platform, socket; print(socket.gethostname(), socket.getfqdn(), platform.node(), sep="\n")'
hostname -i
END
    prints "$(printf 'gpu02\n%.0s' {1..9})"$'\n127.0.0.1' env -u HOSTNAME srun -w gpu02 bash ask
}

@test "a job has the name whatever it exports" {
    use_site default
    prints node02 batch -w node02 --export=NONE hostname
    prints node03 batch -w node03 --export=NIL /bin/hostname
    prints node04 srun -w node04 --export=NONE /bin/hostname
    prints node06 batch -w 'node[05-06]' 'LD_PRELOAD= srun -N 1 -w node06 hostname'
}

@test "a Grid Engine job has its host's name" {
    use_site default-sge
    qsub -N ask -sync y -cwd -j y -o out -l h=node03 -b y 'hostname; getent hosts node08' >/dev/null
    prints $'node03\n127.0.0.1       node08' cat out
    prints node05 qrsh -l h=node05 hostname
    prints node02 qrsh -l h=node02 'qrsh -l h=node04 printenv SGE_O_HOST'
}

@test "a job that a job submits has its own node's name" {
    use_site default
    prints node05 srun -w node02 sh -c 'sbatch -Q -W -w node05 -o nested --wrap hostname >/dev/null; cat nested'
}

@test "a job's program still binds itself to a CPU" {
    use_site default
    cpu=$(python3 -c 'import os; print(max(os.sched_getaffinity(0)))')
    prints $'Cpus_allowed_list:\t'"$cpu" srun taskset -c "$cpu" grep Cpus_allowed_list /proc/self/status
}

@test "a driver keeps this machine's name, and reaches a job by the name that the job reports" {
    mkfifo address
    cat >server.py <<'END'
import socket
server = socket.create_server((socket.gethostname(), 0))
with open("address", "w") as pipe:
    print(socket.getfqdn(), server.getsockname()[1], file=pipe)
server.accept()[0].sendall(socket.gethostname().encode())
END
    cat >driver.py <<'END'
import socket, subprocess
subprocess.run(["sbatch", "-w", "node07", "--wrap", "python3 server.py"], stdout=subprocess.DEVNULL)
host, port = open("address").read().split()
print(socket.gethostname(), host, socket.create_connection((host, port)).recv(64).decode())
END
    prints "$MACHINE_NAME node07 node07" mocksched run --wait -- python3 driver.py
    use_site default
    prints "$MACHINE_NAME node07 node07" salloc -Q env -u SLURM_JOB_ID python3 driver.py
    eval "$(mocksched env)"
    prints "$MACHINE_NAME node07 node07" python3 driver.py
}

@test "each of libc's look-ups knows the cluster's names, and leaves others alone" {
    use_site default
    others() { getent hosts localhost 127.0.0.1 "$MACHINE_NAME" node17; getent ahosts localhost node17; true; }
    before=$(others)
    eval "$(mocksched env)"
    prints "$before" others
    prints "$(printf '127.0.0.1       %s\n' login01 node16 gpu04)" getent hosts login01 NODE16 gpu04.
    cat >ask.py <<'END'
import ctypes, socket
print(socket.getaddrinfo("Node02", 80, type=socket.SOCK_STREAM, flags=socket.AI_CANONNAME | socket.AI_ADDRCONFIG)[0][3:])
print(socket.getaddrinfo("node02", 80, socket.AF_INET6, flags=socket.AI_V4MAPPED)[0][4][0])
print(socket.gethostbyname_ex("node03"), socket.gethostbyaddr("node04"))
print(socket.getnameinfo((socket.gethostbyname("node05"), 80), socket.NI_NAMEREQD | socket.NI_NUMERICSERV))
print(socket.getnameinfo((socket.gethostbyname("node05"), 80), socket.NI_NUMERICHOST | socket.NI_NUMERICSERV))
for family, flags in (socket.AF_INET6, 0), (0, socket.AI_NUMERICHOST):
    try:
        socket.getaddrinfo("node02", 80, family, flags=flags)
    except socket.gaierror as error:
        print(error.errno == socket.EAI_NONAME)
look_up = ctypes.CDLL(None).gethostbyname
look_up.restype = ctypes.POINTER(ctypes.c_char_p)
print(look_up(b"gpu01")[0].decode(), socket.getfqdn("localhost").startswith("gpu"))
END
    prints "('node02', ('127.0.0.1', 80))
::ffff:127.0.0.1
('node03', [], ['127.0.0.1']) ('node04', [], ['127.0.0.1'])
('node05', '80')
('127.0.0.1', '80')
True
True
gpu01 False" python3 ask.py
}

@test "exactly the site's names resolve, of any shape and number" {
    cat >names.py <<'END'
import random, socket, sys
random.seed(sys.argv[1])
shapes = [f"{prefix}{number:0{width}}{suffix}" for prefix in ("zq", "zq1-", "zqr2n") for number in (*range(13), 99, 100, 101)
          for width in (1, 2, 3) for suffix in ("", "-mic0", "b")]
chosen = {name for name in shapes if random.random() < 0.7}
if sys.argv[2] == "site":
    print(f"NodeName={','.join(sorted(chosen))}\nNodeName=zqx[00001-50000],zqx[50001-99999],zqy\nPartitionName=all Nodes=ALL")
    sys.exit()
chosen |= {"zqx00001", "zqx65537", "zqx99999", "zqy"}
for name in {*shapes, *chosen, "zqx00000", "zqx100000", "zqx1", "zqx", "zq", "zqy1", "zqx" + "9" * 40}:
    try:
        resolves = socket.gethostbyname(name) == "127.0.0.1"
    except socket.gaierror:
        resolves = False
    if resolves != (name in chosen):
        print(name)
END
    python3 names.py "${TEST_SEED:-1}" site >site.conf
    prints "" mocksched run --site site.conf -- python3 names.py "${TEST_SEED:-1}" ask
}

@test "the nodes that a site grows resolve too" {
    use_site any
    eval "$(mocksched env)"
    run -2 getent hosts nid001234 node17
    prints $'nid001234\n127.0.0.1       nid001235' batch -w 'nid[001234-001235]' 'hostname; getent hosts nid001235'
    sbatch --hold -N 20 --wrap true
    prints "$(printf '127.0.0.1       %s\n' node01 nid001234 node17)" getent hosts node01 nid001234 node17
}

@test "a driver's names are those of the cluster that it has chosen now" {
    prints $'127.0.0.1       node01\n127.0.0.1       mendieta01' mocksched run -- sh -c 'getent hosts node01 mendieta01
        export MOCKSCHED_HOME=$PWD/other; mocksched init --site mendieta >/dev/null 2>&1
        getent hosts node01 mendieta01; mocksched destroy; getent hosts node01 mendieta01; true'
}

@test "another cluster that is used from a job starts outside any node" {
    use_site default
    prints "$MACHINE_NAME"$'\nnode1' srun -w node02 mocksched run --site classroom -- sh -c 'hostname; srun hostname'
    prints node02 srun -w node02 sh -c 'eval "$(mocksched env)"; hostname'
    MOCKSCHED_HOME=$PWD/other use_site default
    prints "$MACHINE_NAME" srun -w node02 sh -c 'eval "$(MOCKSCHED_HOME=$PWD/other mocksched env)"; hostname'
}

@test "a runner that a job starts is known by the machine's name" {
    use_site default
    MOCKSCHED_HOME=$PWD/other use_site default
    prints "host=$MACHINE_NAME" batch 'export MOCKSCHED_HOME=$PWD/other
        sbatch -Q -W -o inner --wrap "grep ^host= other/runner.host" >/dev/null; cat inner'
    MOCKSCHED_HOME=$PWD/other mocksched destroy
}

@test "a shell is quiet after its cluster has gone, and gathers nothing from env" {
    use_site default
    eval "$(mocksched env)"
    first="$LD_PRELOAD $ASAN_OPTIONS"
    eval "$(mocksched env)"
    same "$LD_PRELOAD $ASAN_OPTIONS" "$first"
    prints "$first" batch 'srun sh -c "echo \$LD_PRELOAD \$ASAN_OPTIONS"'
    mocksched destroy
    [[ ! -e $MOCKSCHED_HOME ]]
    prints "" /bin/true
}

@test "MockNodeNames=no takes the library away, and only that" {
    own_options=${ASAN_OPTIONS:+:$ASAN_OPTIONS}
    use_site default
    eval "$(mocksched env)"
    use_site default --force --set MockNodeNames=no
    prints "$MACHINE_NAME none" batch 'echo "$(srun hostname) ${LD_PRELOAD-none}"'
    prints $'libm.so.6:libc.so.6\nverify_asan_link_order=0'"$own_options" env LD_PRELOAD="libm.so.6 $LD_PRELOAD:libc.so.6" \
        ASAN_OPTIONS="verify_asan_link_order=0:$ASAN_OPTIONS" srun printenv LD_PRELOAD ASAN_OPTIONS
    eval "$(mocksched env)"
    same "${LD_PRELOAD-none}" none
}

@test "a preload of the user's own is kept, and comes first" {
    use_site default
    imitate_machine
    prints $'here\nnode01' srun sh -c 'hostname; uname -n'
    [[ $(srun printenv LD_PRELOAD) == "$LD_PRELOAD":/*/mocksched-names.so ]]
}

@test "static and sanitized programs run undisturbed" {
    use_site default
    cat >name.c <<'END'
#include <stdio.h>
#include <unistd.h>
#ifdef OWN_DEFAULTS
const char *__asan_default_options(void) { return "detect_leaks=0"; }
#endif
int main(int count, char **words) { char name[99]; return gethostname(name, 99 - count) || puts(name) < 0; }
END
    gcc -static name.c -o static
    gcc -O2 -D_FORTIFY_SOURCE=2 name.c -o fortified
    gcc -fsanitize=address name.c -o sanitized
    gcc -fsanitize=address -DOWN_DEFAULTS name.c -o opinionated
    prints "$MACHINE_NAME"$'\nnode01\nnode01\nnode01' srun sh -c './static; ./fortified; ASAN_OPTIONS=detect_leaks=0 ./sanitized; ./opinionated'
}

@test "a 32-bit program and another user's run undisturbed" {
    [[ -x /usr/lib32/libc.so.6 && $EUID == 0 ]] || skip "this needs root and libc6-i386"
    use_site default
    prints "$(/usr/lib32/libc.so.6)" srun /usr/lib32/libc.so.6
    prints node01 srun setpriv --reuid 65534 --regid 65534 --clear-groups hostname
}

@test "the library goes only where it can be loaded and nobody can replace it" {
    use_site default
    places() {
        where() { srun sh -c 'echo "$(hostname) ${LD_PRELOAD%/.mocksched-*}"' 2>&1; }
        mount -t tmpfs tmpfs /dev/shm && mount -t tmpfs tmpfs /var/tmp
        mount --bind /tmp /tmp && mount -o remount,bind,noexec /tmp
        umask 077
        same "$(where)" "node01 /var/tmp"
        same "$(find /var/tmp -mindepth 1 ! -perm -005)" ""
        find /var/tmp -name '*.so' -path '*86*' -delete
        same "$(where)" "node01 /var/tmp"
        chmod g+w /var/tmp/.mocksched-0
        same "$(where)" "node01 /dev/shm"
        rm -r /var/tmp/.mocksched-0 && ln -s /dev/shm/.mocksched-0 /var/tmp
        same "$(where)" "node01 /dev/shm"
        chmod 777 /dev/shm && chmod -t /dev/shm && mkdir /dev/shm/home '/dev/shm/a b' /dev/shm/a:b
        same "$(HOME=/dev/shm/home where)" "node01 /dev/shm/home"
        same "$(HOME='/dev/shm/a b' TMPDIR=/dev/shm/a:b where)" "mocksched: warning: nodes will not have their names: \
none of /var/tmp, /tmp, /dev/shm, \$HOME and \$TMPDIR can hold a library to load; MockNodeNames=no does without
$(uname -n) "
    }
    [[ $PWD$BUILD != *@(/var/tmp|/dev/shm)/* && $BUILD != /tmp/* ]] || skip "the test would hide its own files"
    with_mounts places
}
