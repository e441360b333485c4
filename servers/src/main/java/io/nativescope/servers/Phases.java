package io.nativescope.servers;

import java.time.Duration;

/** The length of each phase of a trial. Zero skips it. */
record Phases(Duration attach, Duration healthy, Duration leak) {}
