package example;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends about 80 orders a second. A batch succeeds when {@link OrderCounter} has answered all of it. */
public final class OrderClient {
    private static final int BATCH = 50;
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Random RANDOM = new Random(1);

    private OrderClient() {}

    public static void main(String[] args) throws InterruptedException {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                args[0],
                "enable.metrics.push",
                false,
                "compression.type",
                "gzip",
                "auto.offset.reset",
                "earliest");
        try (Producer<String, String> producer =
                        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
                Consumer<String, String> consumer =
                        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition(OrderCounter.COUNTS, 0)));
            Requests.repeat(Duration.ofMillis(500), number -> awaitAnswers(consumer, sendBatch(producer)));
        }
    }

    private static Set<String> sendBatch(Producer<String, String> producer) {
        Set<String> keys = new HashSet<>();
        byte[] contents = new byte[250];
        for (int i = 0; i < BATCH; i++) {
            String key = RANDOM.nextInt(5000) + "/" + RANDOM.nextInt(8);
            RANDOM.nextBytes(contents);
            producer.send(new ProducerRecord<>(
                    OrderCounter.ORDERS, key, HexFormat.of().formatHex(contents)));
            keys.add(key);
        }
        return keys;
    }

    private static void awaitAnswers(Consumer<String, String> consumer, Set<String> keys) throws TimeoutException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!keys.isEmpty()) {
            if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException(keys.size() + " orders had no answer");
            }
            consumer.poll(Duration.ofSeconds(1)).forEach(answer -> keys.remove(answer.key()));
        }
    }
}
