#!/usr/bin/env bats
# Installing as a user does, from a tarball and from a clone. Each test builds everything, so
# `make check` leaves them to .ci/run. TARBALL names what `make dist` made.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/support/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export HOME="$PWD/my home"
    prefix=$HOME/.local
    mkdir "$HOME"
    unset BUILD_DIR
}

# A repository of the files as they are now, whether or not they are committed.
make_origin() {
    local git=(git --git-dir="$PWD/origin.git" --work-tree="$top")
    git init -q --bare origin.git
    "${git[@]}" add -A
    "${git[@]}" -c user.name=test -c user.email=test@example.invalid commit -qm all
}

files_in() { (cd "$1" && find . ! -type d | sort); }

@test "the tarball holds every file of the project, and nothing that a build left" {
    make_origin
    diff <(git -C origin.git ls-tree -r -z --name-only HEAD | tr '\0' '\n' | grep -v '^\.' | sort) \
        <(tar tf "$TARBALL" --quoting-style=literal | cut -d/ -f2- |
            grep -vE '/$|^$|^(build-aux/.*|aclocal.m4|config.h.in|configure|Makefile.in)$' | sort)
}

@test "from the tarball, the README's commands install tools that outlive it" {
    tar xf "$TARBALL"
    cd compiler-stats-* || return
    example README.md 'make -C build install'
    # cannot run: README.md 'scripts/check' because .ci/run runs it, and it would run itself
    expect 0 scripts/demo
    printed $'\n### Regression'
    printed '3 paired rounds'
    # It needs a build like this one, with libcurl and no sanitizer.
    scripts/fuzz --quick

    make -s -C build install DESTDIR="$HOME/staged"
    diff <(files_in "$prefix") <(files_in "$HOME/staged$prefix")
    cp -R "$HOME/staged$prefix" "$HOME/moved"
    make -s -C build uninstall DESTDIR="$HOME/staged"
    [ -z "$(files_in "$HOME/staged")" ]
    cd "$BATS_TEST_TMPDIR"
    rm -r compiler-stats-*

    "$top/tests/installed" "$prefix/bin"
    for tool in $(tools); do
        [ -s "$prefix/share/man/man1/$tool.1" ]
        expect 0 "$prefix/bin/$tool" --version
        lacks 'Left out'
    done
    for shell in bash zsh; do
        PATH=$prefix/bin:$PATH expect 0 python3 "$top/tests/support/complete.py" $shell "$prefix/share" \
            'stats-pr --no-sub'
        output_is 'stats-pr --no-submodules '
    done
    [ -s "$prefix/share/doc/compiler-stats/docs/verdicts.md" ]
    rm -r "$prefix"
    "$top/tests/installed" "$HOME/moved/bin"
}

@test "from a clone, clang builds it without libcurl and libarchive, and it says what is left out" {
    make_origin
    git clone -q "file://$PWD/origin.git" clone
    expect 0 clone/scripts/build --prefix="$prefix" --without-libcurl --without-libarchive \
        --enable-werror CC=clang CFLAGS=-O1
    said 'Left out, without libcurl'
    said 'Left out, without libarchive'
    make -s -C clone/build install
    [ -z "$(git -C clone status --porcelain)" ]
    rm -rf clone origin.git

    "$top/tests/installed" "$prefix/bin"
    PATH=$prefix/bin:$PATH
    expect 0 ldd "$prefix"/bin/{stats-merge,stats-post,process-stats-dir}
    lacks libcurl
    lacks libarchive
    expect 0 stats-pr --version
    printed 'without libcurl: stats-post'
    printed 'without libarchive: reading archives'
    refuses 'left out, because libcurl' stats-post --dry-run /dev/null
    refuses 'left out, because libcurl' \
        process-stats-dir --lnt --lnt-submit http://127.0.0.1:1 "$data/swift/old"
    tar czf old.tar.gz -C "$data/swift" old
    refuses libarchive stats-merge old.tar.gz
}
