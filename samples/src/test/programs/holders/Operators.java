import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Reactor allocates buffers on a thread of its own, and gives them to lambdas, some of which call nothing on them. */
public class Operators {
    private static final List<ByteBuf> KEPT = new ArrayList<>();

    private static Flux<ByteBuf> buffers(int count) {
        return Flux.range(1, count)
                .map(ByteBufAllocator.DEFAULT::directBuffer)
                .doOnNext(buffer -> buffer.writeByte(1))
                .subscribeOn(Schedulers.single());
    }

    public static void main(String[] args) {
        buffers(11)
                .map(buffer -> buffer.readableBytes()) // counted
                .blockLast();
        buffers(13)
                .doOnNext(KEPT::add) // kept
                .blockLast();
        buffers(17).map(ByteBuf::release).blockLast();
    }
}
