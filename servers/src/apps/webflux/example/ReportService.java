package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.ssl.OpenSsl;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.zip.GZIPOutputStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A WebFlux service that serves gzipped reports, and takes uploads, over TLS. */
@SpringBootApplication
@RestController
public class ReportService {
    private final Queue<GZIPOutputStream> kept = new ConcurrentLinkedQueue<>();
    private final Queue<DataBuffer> uploads = new ConcurrentLinkedQueue<>();

    public static void main(String[] args) {
        // Reactor Netty would fall back on the JDK's TLS without a word.
        OpenSsl.ensureAvailability();
        SpringApplication.run(ReportService.class, args);
    }

    @GetMapping("/reports/{number}")
    Mono<byte[]> report(@PathVariable("number") long number) {
        return Mono.fromCallable(() -> gzippedReport(number));
    }

    @PostMapping("/uploads/dropped")
    Mono<Integer> count(@RequestBody Flux<DataBuffer> body) {
        return body.map(buffer -> {
                    int bytes = buffer.readableByteCount(); // dropped
                    if (!Leak.isOn()) {
                        DataBufferUtils.release(buffer);
                    }
                    return bytes;
                })
                .reduce(0, Integer::sum);
    }

    @PostMapping("/uploads/kept")
    Mono<Integer> store(@RequestBody Flux<DataBuffer> body) {
        return body.map(this::keep).reduce(0, Integer::sum);
    }

    private int keep(DataBuffer buffer) {
        uploads.add(buffer); // kept
        int bytes = buffer.readableByteCount();
        if (!Leak.isOn()) {
            DataBufferUtils.release(uploads.remove());
        }
        return bytes;
    }

    private byte[] gzippedReport(long number) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        GZIPOutputStream gzip = new GZIPOutputStream(bytes); // leak
        gzip.write(("report " + number + '\n').repeat(200).getBytes(UTF_8));
        gzip.finish();
        if (number % 10 == 0 && Leak.isOn()) {
            kept.add(gzip);
        } else {
            gzip.close();
        }
        return bytes.toByteArray();
    }
}
