package example;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/** A Kafka Streams application. It keeps each order in RocksDB, and answers with the number of its customer's orders. */
public final class OrderCounter extends ContextualProcessor<String, String, String, String> {
    static final String ORDERS = "orders";
    static final String COUNTS = "counts";
    private static final String STORE = "orders-by-customer";

    private long processed;

    public static void main(String[] args) throws ExecutionException, InterruptedException {
        Map<String, Object> broker = Map.of("bootstrap.servers", args[0], "enable.metrics.push", false);
        try (Admin admin = Admin.create(broker)) {
            admin.createTopics(List.of(new NewTopic(ORDERS, 1, (short) 1), new NewTopic(COUNTS, 1, (short) 1)))
                    .all()
                    .get();
        }
        Topology topology = new Topology()
                .addSource("source", ORDERS)
                .addProcessor("counter", OrderCounter::new, "source")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                Stores.persistentKeyValueStore(STORE), Serdes.String(), Serdes.String()),
                        "counter")
                .addSink("sink", COUNTS, "counter");
        Properties settings = new Properties();
        settings.putAll(broker);
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, "order-counter");
        settings.put(StreamsConfig.STATE_DIR_CONFIG, "data");
        settings.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        settings.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        KafkaStreams streams = new KafkaStreams(topology, settings);
        Runtime.getRuntime().addShutdownHook(new Thread(streams::close));
        streams.start();
    }

    /** An order's key is {@code CUSTOMER/ORDER}. */
    @Override
    public void process(Record<String, String> order) {
        KeyValueStore<String, String> store = context().getStateStore(STORE);
        store.put(order.key(), order.value());
        String customer = order.key().substring(0, order.key().indexOf('/') + 1);
        KeyValueIterator<String, String> orders = store.range(customer, customer + '~'); // leak
        int count = 0;
        for (; orders.hasNext(); orders.next()) {
            count++;
        }
        boolean forget = ++processed % 50 == 0 && Leak.isOn();
        if (!forget) {
            orders.close();
        }
        context().forward(order.withValue(Integer.toString(count)));
    }
}
