#!/usr/bin/env bats
# A site's Lua scripts: what they are denied, their limits, their mistakes, and mocksched's own commands.
# What real Slurm does with them is in tests/conformance/slurm/setting-lua-* and setting-cli-filter*.

load ../support/helpers

DENIED="is not available: here a script has no files, processes or network"
REFUSED="sbatch: error: Batch job submission failed: Unspecified error"

# write_site LINES...: they are the body of slurm_job_submit, from line 2 on.
write_site() {
    printf '%s\n' 'Include builtin:default' JobSubmitPlugins=lua >site.conf
    printf '%s\n' 'function slurm_job_submit(job, partitions, uid)' "$@" 'end' \
        'function slurm_job_modify(change, job) return change.comment and change.comment.nothing.more end' >job_submit.lua
}

scripted() { write_site "$@" && simulate site.conf; }

# Each job brings its own rule.
obliging() { scripted 'return load(job.extra)(job, partitions) or 0'; }
rule() { sbatch -Q --extra="$1" --wrap true; }

filtered() {
    printf '%s\n' 'Include builtin:default' CliFilterPlugins=lua >site.conf
    printf '%s\n' 'function slurm_cli_pre_submit(options)' "$@" 'end' 'function slurm_cli_setup_defaults() return 0 end' \
        'function slurm_cli_post_submit() return 0 end' >cli_filter.lua
    simulate site.conf
}

# said COMMAND...: all its output, with the scripts' folder left out.
said() { "$@" 2>&1 | sed -E 's#[^ ]*/(job_submit|cli_filter)\.lua#\1.lua#g'; }

@test "a script that breaks gives its file and line, and the job is taken as the script left it" {
    scripted 'job.comment = "early"' 'job.name = job.account .. "x"' 'return slurm.ERROR'
    prints "sbatch: error: job_submit/lua: job_submit.lua:3: attempt to concatenate a nil value
Submitted batch job 1" said sbatch -H --wrap true
    prints early squeue -ho %k
    prints "scontrol: error: job_submit/lua: job_submit.lua:6: attempt to index a nil value (field 'nothing')" \
        said scontrol update job 1 comment=late
    prints late squeue -ho %k
}

@test "a script has no files or processes, and one that cannot do without them refuses the job" {
    obliging
    echo kept >victim
    for call in 'io.lines("victim")' 'os.execute("rm victim")' 'dofile("victim")' 'require("posix")'; do
        prints "sbatch: error: job_submit/lua: job_submit.lua:2: $call $DENIED"$'\n'"$REFUSED" said rule "$call"
    done
    for call in 'os.exit()' 'debug.sethook()' 'debug.getregistry()' 'string.dump(print)' 'io.popen("id"):read()'; do
        run -1 rule "$call"
        [[ $output == *"$DENIED"* ]]
    done
    prints "" squeue -h
    for call in 'io.open("victim", "w")' 'os.remove("victim")' 'os.rename("victim", "b")' 'loadfile("victim")' 'load("\27Lua")'; do
        run -0 rule "local result, message = $call; return (result or not message) and -1"
        [[ $output == *"job_submit.lua:2: "*"$DENIED" ]]
    done
    prints kept cat victim
    prints "" rule 'return os.getenv("PATH") and -1'
}

@test "nothing gets round the limits on steps and memory" {
    obliging
    local spin='function() while true do end end' grow='function() local s = "x" while true do s = s .. s end end'
    for code in "while true do pcall($spin) end" "xpcall($spin, $spin)" "coroutine.resume(coroutine.create($spin))" \
        "local x <close> = setmetatable({}, {__close = $spin}) error()"; do
        run said rule "$code"
        [[ $output == "sbatch: error: job_submit/lua: job_submit.lua:"*"the script took more than "[12]*$'\n'"$REFUSED" ]]
    done
    for code in "while true do pcall($grow) end" 'pcall(string.rep, "x", 1 << 30)' \
        'local s = ("x"):rep(1 << 20) while true do slurm.log_info(s) end'; do
        prints "sbatch: error: job_submit/lua: job_submit.lua:2: the script took more than 128 MB of memory
$REFUSED" said rule "$code"
    done
    prints "" rule "setmetatable({}, {__gc = $spin}) collectgarbage()"
    prints "" rule 'local function deep() return 1 + deep() end pcall(deep)'
}

@test "one slow call is stopped too" {
    obliging
    prints "sbatch: error: job_submit/lua: job_submit.lua:2: the script took more than 2 seconds
$REFUSED" said rule 'pcall(string.find, ("a"):rep(100), ("a*"):rep(50) .. "b")'
}

@test "a script's own __concat may need a deep stack" {
    obliging
    prints "sbatch: a2"$'\n'"Submitted batch job 1" said sbatch --wrap true --extra='
        local function deep(n) return n > 0 and 1 + deep(n - 1) or 0 end
        slurm.log_user("a" .. setmetatable({}, { __concat = function(left) return left .. deep(500) / 250 end }))'
}

@test "a script has the cluster's clock, and gives the same answers every time" {
    scripted 'local names = {}' 'for name in pairs({ b = 1, a = 1, d = 1, c = 1, 5 }) do names[#names + 1] = name end' \
        'slurm.log_user("%s %d %s %d", os.date("!%F %H"), os.time(), table.concat(names), 7 // 2 | 4)' \
        'job.comment = math.random(1000000)' 'return 0'
    mocksched advance 5h
    prints "sbatch: 2030-01-01 05 1893474000 1abcd 7"$'\n'1 said sbatch --parsable -H --wrap true
    sbatch -QH --wrap true
    same "$(squeue -ho %k | sort -u | wc -l)" 1
}

@test "check shows what the script logs, changes and refuses" {
    scripted 'if job.name == "bad" then slurm.log_user("not that name") return slurm.ESLURM_ACCESS_DENIED end' \
        'slurm.log_info("seen %s", job.name)' 'job.time_limit = 90' 'job.min_mem_per_cpu = 500' 'return 0'
    printf '#!/bin/sh\n' >job.sh
    run -0 said mocksched check job.sh
    same "$(grep 'site' <<<"$output" | grep -v accepted)" "job.sh:1: note: job_submit.lua:3 logs: seen job.sh [site-script]
job.sh:1: note: job_submit.lua:5 changes pn_min_memory from nothing to 500M for each CPU [site-script]
job.sh:1: note: job_submit.lua:4 changes time_limit from nothing to 90 [site-script]
  memory      500M                   site rule
  time limit  01:30:00               site rule"
    run -1 mocksched check --site site.conf job.sh -- -J bad
    same "${lines[0]}" "job.sh:1: error: the site's job_submit.lua refuses the job (\"Access/permission denied\"): not that name [site-rule]"
}

@test "load's jobs pass through the script" {
    scripted 'job.comment = "seen"' 'return job.name == "fit" and 0 or -1'
    mocksched load --jobs 5 >/dev/null
    same "$(squeue -ho '%j %k' | uniq -c | xargs)" "5 fit seen"
}

@test "load says once that the script breaks" {
    scripted 'return job.nothing.more'
    prints "mocksched: error: job_submit/lua: job_submit.lua:2: attempt to index a nil value (field 'nothing')
Submitted 5 simulated jobs of 5 other users." said mocksched load --jobs 5
}

@test "check --site names a script's first use of files or processes" {
    write_site '-- no io.open here' 'local groups = io.popen("id -Gn")' 'os.execute("true")'
    prints 'job_submit.lua:3: warning: io.popen fails, since a script here has no files or processes; put what it would read into the script [no-effect]
site.conf: the site is sound, but not all of it is applied' said mocksched check --site site.conf
}

@test "a script that does not load is found before any job" {
    write_site 'if then'
    run ! mocksched init --site site.conf
    [[ $output == *"job_submit.lua:2: unexpected symbol near 'then'"* ]]
    echo 'function slurm_job_submit() end' >job_submit.lua
    run ! mocksched init --site site.conf
    [[ $output == *"job_submit.lua: the function slurm_job_modify is missing"* ]]
}

@test "the modules beside a script are stored with it, and give their own lines" {
    mkdir rules
    printf '%s\n' 'local limits = require "limits"' 'return function(job)' 'job.time_limit = limits.minutes' \
        'if job.name == "open" then io.open("x") return 0 end' 'return job.name == "break" and job.nothing.more or 0' end >rules/time.lua
    echo 'return { minutes = 7 }' >limits.lua
    echo 'return 0' >unnamed.lua
    scripted 'if job.extra then return require(job.extra) end' "return require('rules.time')(job)"
    rm -r rules limits.lua job_submit.lua
    sbatch -QH --wrap true
    prints 7:00 squeue -ho %l
    run -0 sbatch -H -J break --wrap true
    [[ $output == *"rules/time.lua:5: attempt to index a nil value"* ]]
    run -0 sbatch -H -J open --wrap true
    [[ $output == *"rules/time.lua:4: io.open(\"x\") $DENIED"* ]]
    run -1 rule unnamed
    [[ $output == *"require(\"unnamed\") $DENIED"* ]]
    printf '#!/bin/sh\n' >job.sh
    run -0 mocksched check job.sh
    [[ $output == *"rules/time.lua:3 changes time_limit from nothing to 7"* ]]
}

@test "a script may come from a Windows editor" {
    write_site 'job.comment = "fine" -- so far' 'return job.nothing.more'
    sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' job_submit.lua
    simulate site.conf
    run -0 sbatch -H --wrap true
    [[ $output == *"job_submit.lua:3: attempt to index"* ]]
    prints fine squeue -ho %k
}

@test "cli_filter.lua is held to the same, and check runs it" {
    filtered 'if options.comment == "spin" then while true do end end' \
        'if options.comment == "break" then return options.nothing.more end' \
        'if options.comment == "no" then slurm.log_error("no comment") return -1 end' 'options.time = "90" return 0'
    prints "sbatch: error: cli_filter_p_pre_submit/lua: cli_filter.lua: cli_filter.lua:3: attempt to index a nil value (field 'nothing')
Submitted batch job 1" said sbatch --comment=break --wrap true
    run -1 srun --comment=spin true
    [[ $output == *"cli_filter.lua:2: the script took more than "* ]]
    printf '#!/bin/sh\n' >job.sh
    run -0 mocksched check job.sh
    [[ $output == *"time limit  01:30:00               site rule"* ]]
    run -1 mocksched check job.sh -- --comment=no
    same "${lines[0]}" "job.sh:1: error: the site's cli_filter.lua refuses the job: \"lua: no comment cli_filter plugin terminated with error\" [site-rule]"
}
