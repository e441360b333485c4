import com.github.luben.zstd.ZstdCompressCtx;
import java.util.concurrent.locks.LockSupport;

/** Loads a watched library with its interrupt status set and a permit from unpark, and must still have both afterwards. */
public class Interrupted {
    public static void main(String[] args) {
        LockSupport.unpark(Thread.currentThread());
        Thread.currentThread().interrupt();
        new ZstdCompressCtx().close();
        System.out.println(Thread.interrupted());
        LockSupport.park();
        System.out.println("finished");
    }
}
