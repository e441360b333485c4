/** A user's module. */
module example {
    requires io.nativescope.junit;
    requires org.junit.jupiter.api;
    requires org.junit.platform.launcher;
}
