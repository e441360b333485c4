import static org.lwjgl.system.MemoryUtil.memAlignedAlloc;
import static org.lwjgl.system.MemoryUtil.memAlignedFree;
import static org.lwjgl.system.MemoryUtil.memAlloc;
import static org.lwjgl.system.MemoryUtil.memAllocPointer;
import static org.lwjgl.system.MemoryUtil.memCallocInt;
import static org.lwjgl.system.MemoryUtil.memFree;
import static org.lwjgl.system.MemoryUtil.memRealloc;
import static org.lwjgl.system.MemoryUtil.memUTF8;

import org.lwjgl.BufferUtils;
import org.lwjgl.system.MemoryStack;

/** Uses LWJGL's memory correctly and, with an argument, wrongly too. */
public class LwjglMemory {
    public static void main(String[] args) {
        for (int i = 0; i < 100; i++) {
            memFree(memRealloc(memAlloc(10), 100_000));
            memFree(memCallocInt(10));
            memAlignedFree(memAlignedAlloc(64, 128));
            memAllocPointer(3).free();
            BufferUtils.createFloatBuffer(16);
            try (MemoryStack stack = MemoryStack.stackPush()) {
                stack.UTF8("on the stack");
            }
            if (args.length > 0) {
                memUTF8("never freed"); // text
            }
        }
    }
}
