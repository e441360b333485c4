name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # The tests use Debian's HDF5 and Open MPI, and make namespaces of their own.
    container:
      image: debian:12
      options: --init --privileged
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: |
            25
            17
      - uses: mamba-org/setup-micromamba@v2
      - run: JDK25_HOME=$JAVA_HOME_25_X64 .ci/run
