/**
 * Hints for HotSpot's compilers. The agent's build renames them to the JDK's own internal annotations, which HotSpot obeys in
 * classes of the boot loader. Anywhere else they do nothing.
 *
 * <p>Woven code passes a constant number for its hook. With these hints the compiler follows that number to the hook, its
 * tables and its opener, and compiles the usual path of that one probe line into the woven method.
 */
package io.nativescope.jit;
