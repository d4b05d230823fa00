# Runs the bots' tests on Mojang's server and on Paper. Both need https://aka.ms/MinecraftEULA to be
# accepted, so nothing runs until the repository's variable ACCEPT_MINECRAFT_EULA is `true`.
name: Real servers

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: real-servers-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    if: vars.ACCEPT_MINECRAFT_EULA == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        server: [mojang, paper]
    env:
      # The tests use this version's commands.
      GAME_VERSION: "1.21.4"
      MINEFLEET_TEST_SERVER: 127.0.0.1:25565
      MINEFLEET_RCON: 127.0.0.1:25575
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: "22"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "21"

      - name: Install minefleet
        run: make install

      - name: Download Mojang's server
        if: matrix.server == 'mojang'
        working-directory: ${{ runner.temp }}
        run: |
          release=$(curl -fsSL --retry 3 https://piston-meta.mojang.com/mc/game/version_manifest_v2.json |
            jq -er '.versions[] | select(.id == env.GAME_VERSION) | .url')
          jar=$(curl -fsSL --retry 3 "$release" | jq -e .downloads.server)
          curl -fsSL --retry 3 -o server.jar "$(jq -r .url <<<"$jar")"
          sha1sum --check <<<"$(jq -r .sha1 <<<"$jar")  server.jar"

      - name: Download Paper
        if: matrix.server == 'paper'
        working-directory: ${{ runner.temp }}
        run: |
          # Paper's download service asks each caller to name itself.
          get() { curl -fsSL --retry 3 -A "minefleet ($GITHUB_SERVER_URL/$GITHUB_REPOSITORY)" "$@"; }
          jar=$(get "https://fill.papermc.io/v3/projects/paper/versions/$GAME_VERSION/builds/latest" |
            jq -e '.downloads["server:default"]')
          get -o server.jar "$(jq -r .url <<<"$jar")"
          sha256sum --check <<<"$(jq -r .checksums.sha256 <<<"$jar")  server.jar"

      - name: Start the server
        working-directory: ${{ runner.temp }}
        timeout-minutes: 10
        run: |
          password=$(openssl rand -hex 16)
          echo "::add-mask::$password"
          echo "MINEFLEET_RCON_PASSWORD=$password" >>"$GITHUB_ENV"
          sed "s/CHOOSE-ONE/$password/" "$GITHUB_WORKSPACE/tests/server.properties" >server.properties
          echo eula=true >eula.txt
          touch server.log
          java -Xmx3G -jar server.jar --nogui </dev/null >server.log 2>&1 &
          server=$!
          until grep -q 'RCON running' server.log && grep -q 'Done (' server.log; do
            kill -0 "$server"
            sleep 1
          done

      - name: Check the server
        id: check
        run: .venv/bin/minefleet check-server --server "$MINEFLEET_TEST_SERVER"

      - name: Run the bots' tests
        if: ${{ !cancelled() && steps.check.outcome != 'skipped' }}
        run: make test-server ARGS="-n 3"

      - name: Show the server's log
        if: failure()
        run: tail -n 500 "$RUNNER_TEMP/server.log"
