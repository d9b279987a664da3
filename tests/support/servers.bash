# Servers on loopback ports, which last until the end of the test.
# shellcheck source=tests/support/helpers.bash
source "${BASH_SOURCE[0]%/*}/helpers.bash"

export no_proxy=127.0.0.1

teardown() {
    [ -z "${servers:-}" ] || kill "${servers[@]}"
}

# start_forge DIRECTORY: tests/support/mock_forge.py. Leaves its address in $started_url.
start_forge() {
    mkdir "$1"
    python3 -S "$top/tests/support/mock_forge.py" "$1" 3>&- &
    servers+=($!)
    for _ in $(seq 1000); do
        [ ! -s "$1/port" ] || break
        sleep 0.02
    done
    started_url=http://127.0.0.1:$(<"$1/port")
}

# start_lnt: a real LNT, with the suite of any ./*.yaml besides its own. Leaves the same.
start_lnt() {
    needs lnt
    needs curl
    lnt create instance >/dev/null
    find . -maxdepth 1 -name '*.yaml' -exec cp {} instance/schemas ';'
    local port
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    lnt runserver instance --hostname 127.0.0.1 --port "$port" >lnt.log 2>&1 3>&- &
    servers+=($!)
    started_url=http://127.0.0.1:$port
    curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null "$started_url/ping"
}
