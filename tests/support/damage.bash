# Seeded damage to saved listings. TEST_SEED picks other damage.
# shellcheck disable=SC2154

# damage SEED FILE...: prints them with some lines dropped, repeated, cut short or given a stray letter.
damage() {
    perl -e 'srand shift; @letters = (split(//, q{[]{}=:,|@!$*\\"#-( 9} . "\x27"), "9" x 25, "");
        while (<>) {
            if (rand() < 0.04) {
                $kind = int rand 5;
                $_ = "" if $kind == 0;
                $_ x= 2 if $kind == 1;
                $_ = substr($_, 0, rand length) . "\n" if $kind == 2;
                substr($_, rand length, 1) = $letters[rand @letters] if $kind > 2;
            }
            print;
        }' "$@"
}

# survives_damage FILE...: each import ends with one line about the cause, or with a site that can be read.
survives_damage() {
    local seed status
    for seed in $(seq "${TEST_SEED:-1}" "$((${TEST_SEED:-1} + 39))"); do
        echo "seed $seed"
        damage "$seed" "$@" >damaged.txt
        mocksched import damaged.txt >site.conf 2>said && status=0 || status=$?
        if ((status == 0)); then
            mocksched check --site site.conf >/dev/null 2>&1 || same "$?" 1
        else
            same "$status $(wc -l <said) $(wc -c <site.conf)" "2 1 0"
        fi
    done
}
